#include "api/automatic/self_check.hpp"
#include "api/backends.hpp"
#include "tway/errors.hpp"
#include "tway/inventory.hpp"

namespace tway {

std::vector<BackendCheck> check_backends(const Context& caller) {
  check_backend(caller);
  Context context = api::with_backends(caller);
  context.on_progress = nullptr;
  Context plainest = context;
  plainest.backend = "cpu:scalar";
  const auto open = [](const Context& named) {
    return named.backends->open({engine::Space{}}, named);
  };
  std::vector<BackendCheck> checks;
  for (const std::string& name :
       caller.backend == "auto" ? take_inventory().backends : std::vector{caller.backend}) {
    context.backend = name;
    BackendCheck& check = checks.emplace_back(BackendCheck{.backend = name});
    try {
      const std::string wrong = api::first_difference(*open(context), *open(plainest));
      if (!wrong.empty()) check.problem = "differs from " + plainest.backend + " when " + wrong;
    } catch (const ResourceError& error) {
      check.problem = error.message(caller.spell_option);
    }
  }
  return checks;
}

}  // namespace tway
