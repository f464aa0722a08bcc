// Jobs and their errors.

#include <algorithm>
#include <memory>
#include <mutex>
#include <set>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "bindings.hpp"
#include "tway/inventory.hpp"
#include "tway/job.hpp"
#include "tway/limits.hpp"

namespace tway::python {
namespace {

bool is_flag(const std::string& keyword) {
  static const std::set<std::string> flags = [] {
    std::set<std::string> found{"suggest"};
    for (const JobKind& kind : job_kinds()) {
      const std::unique_ptr<Job> job = kind.make();
      for (const Option& option : job->options()) {
        if (option.kind == Option::Kind::kFlag) found.insert(option.keyword());
      }
    }
    return found;
  }();
  return flags.contains(keyword);
}

std::string spell_as_keyword(const OptionName& option) {
  const auto& [keyword, value] = option;
  if (keyword == "no_header") return "header=False";
  if (keyword == "pass") return "pass_=";
  if (is_flag(keyword)) return keyword + "=True";
  // A value in single quotes was quoted for a shell, which suits Python too.
  const bool is_literal = value.empty() || value.starts_with('\'') || text::parse_whole(value);
  return keyword + '=' + (is_literal ? value : text::json_string(value));
}

/// A message may quote bytes of a file that are not UTF-8.
nb::str decoded(const std::string& message) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
}

void set_error(const char* name, const Error& error) {
  const nb::object type = nb::module_::import_("tway.errors").attr(name);
  PyErr_SetObject(type.ptr(), type(decoded(error.message(spell_as_keyword))).ptr());
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    set_error("InputError", error);
  } catch (const ResourceError& error) {
    set_error("ResourceError", error);
  } catch (const Error& error) {
    set_error("Error", error);
  }
}

/// A job that keeps its notes and progress for Python to fetch, so that it never needs the GIL.
class WatchedJob {
 public:
  using Step = std::tuple<std::string, std::uint64_t, std::uint64_t>;

  explicit WatchedJob(std::string_view kind) {
    const auto found = std::ranges::find(job_kinds(), kind, &JobKind::name);
    if (found == job_kinds().end()) throw InputError("there is no job " + text::quote(kind));
    job = found->make();
    // The job runs on another thread, which knows nothing of the caller's choice.
    job->context.gpu = current_gpu();
    job->context.spell_option = spell_as_keyword;
    job->context.on_note = [news = news_](std::string_view note) {
      const std::scoped_lock lock(news->mutex);
      news->notes.emplace_back(note);
    };
    job->context.on_progress = [news = news_](const Progress& now) {
      const std::scoped_lock lock(news->mutex);
      news->step = {std::string(now.task), now.done, now.total};
    };
  }

  std::unique_ptr<Job> job;
  FrontEnd silent;

  /// An earlier stop does not hold for the call that follows.
  void prepare() {
    stopper_ = std::make_unique<std::stop_source>();
    job->context.stop = stopper_->get_token();
  }
  void request_stop() { stopper_->request_stop(); }

  std::vector<nb::str> take_notes() {
    const std::scoped_lock lock(news_->mutex);
    std::vector<nb::str> notes;
    for (const std::string& note : std::exchange(news_->notes, {})) notes.push_back(decoded(note));
    return notes;
  }

  std::optional<Step> take_progress() {
    const std::scoped_lock lock(news_->mutex);
    return std::exchange(news_->step, std::nullopt);
  }

 private:
  struct News {
    std::mutex mutex;
    Strings notes;
    std::optional<Step> step;
  };
  std::unique_ptr<std::stop_source> stopper_ = std::make_unique<std::stop_source>();
  std::shared_ptr<News> news_ = std::make_shared<News>();
};

template <class Given>
void set_option(const Option& option, const Given& given) {
  option.set(given);
}

}  // namespace

void bind_jobs(nb::module_& core) {
  nb::register_exception_translator(translate_error);
  nb::enum_<Outcome>(core, "Outcome")
      .value("PASS", Outcome::kPass)
      .value("FAIL", Outcome::kFail)
      .value("NO_VERDICT", Outcome::kNoVerdict);
  nb::class_<Option>(core, "Option")
      .def_prop_ro("keyword", &Option::keyword)
      .def_prop_ro("is_flag", [](const Option& it) { return it.kind == Option::Kind::kFlag; })
      .def_prop_ro("repeats", [](const Option& it) { return it.kind == Option::Kind::kValues; })
      .def_ro("placeholder", &Option::placeholder)
      .def_ro("heading", &Option::heading)
      .def_ro("help", &Option::help)
      .def("set", &set_option<std::string>)
      .def("set", &set_option<Table>)
      .def("set", &set_option<Model>)
      .def("set", &set_option<std::vector<RowIndex>>)
      .def("set_order", &set_option<OwnOrder>)
      .def("set_test", &set_option<OwnTest>);
  nb::class_<WatchedJob>(core, "Job")
      .def(nb::init<std::string_view>())
      .def(
          "options",
          [](const WatchedJob& it) {
            std::vector<const Option*> options;
            for (const Option& option : it.job->options()) options.push_back(&option);
            return options;
          },
          nb::rv_policy::reference_internal)
      .def_prop_ro("context", [](WatchedJob& it) -> Context& { return it.job->context; })
      .def("prepare", &WatchedJob::prepare)
      .def(
          "run", [](WatchedJob& it) { it.job->run(it.silent); }, WithoutGil())
      .def(
          "part", [](WatchedJob& it, const std::string& name) { return it.job->part(name); },
          WithoutGil())
      .def("request_stop", &WatchedJob::request_stop, WithoutGil())
      .def("take_notes", &WatchedJob::take_notes)
      .def("take_progress", &WatchedJob::take_progress);

  core.attr("MAX_STRENGTH") = kMaxStrength;
  core.attr("MAX_VALUES") = kMaxValues;
  core.def("version", &version);
  core.def("backends", [] { return take_inventory().backends; }, WithoutGil());
  core.def("parse_duration", &parse_duration);
  core.def("parse_seed", &text::parse_seed);
  core.def("did_you_mean", [](std::string_view word, const Strings& candidates) {
    return text::did_you_mean(word, candidates);
  });
}

}  // namespace tway::python
