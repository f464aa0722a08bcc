#include "simulate/journal.hpp"

#include <gmock/gmock.h>

#include <map>

#include "simulate/runner.hpp"
#include "support/program.hpp"
#include "tway/errors.hpp"

namespace tway::simulating {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;
using ::testing::ThrowsMessage;
using testing::Workspace;

constexpr Topic kTopic{"Figure", "units"};

Study made_up_study(std::uint32_t runs) {
  Study study{.runs = runs};
  for (const char* name : {"first", "second"}) {
    study.subjects.push_back({.name = name,
                              .fingerprint = 7,
                              .strategies = {"a", "b"},
                              .metrics = {{"figure", &kTopic}},
                              .run_one = [](std::uint64_t seed, const Context&) {
                                return Values{static_cast<double>(seed), 0};
                              }});
  }
  return study;
}

void save_two_runs(const Workspace& folder, const Study& study) {
  Journal journal(folder.path(), study, false, {});
  journal.record({0, 1}, {1.0 / 3, kNoValue});
  journal.record({1, 0}, {-2e-300, 1e17});
}

TEST(Journal, GivesBackTheSameNumbers) {
  const Workspace folder;
  const Study study = made_up_study(2);
  save_two_runs(folder, study);
  const Journal journal(folder.path(), study, false, {});
  EXPECT_THAT(journal.unfinished(), ElementsAre(RunId{0, 0}, RunId{1, 1}));
  EXPECT_THAT(journal.results()[0][1], ElementsAre(1.0 / 3, ::testing::IsNan()));
  EXPECT_THAT(journal.results()[1][0], ElementsAre(-2e-300, 1e17));
}

TEST(Journal, CutAtAnyByteKeepsTheWholeLinesAndGoesOn) {
  const Workspace folder;
  const Study study = made_up_study(2);
  save_two_runs(folder, study);
  const std::string whole = folder.read("runs.journal");
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    const std::string cut = whole.substr(0, size);
    folder.write("runs.journal", cut);
    const std::size_t runs = std::max<std::size_t>(2, std::ranges::count(cut, '\n')) - 2;
    Journal(folder.path(), study, false, {}).record({1, 1}, {5, 6});
    ASSERT_EQ(Journal(folder.path(), study, false, {}).finished(), runs + 1) << size;
  }
}

TEST(Journal, ADamagedLineIsRunAgain) {
  const Workspace folder;
  const Study study = made_up_study(2);
  save_two_runs(folder, study);
  std::string text = folder.read("runs.journal");
  text[text.find("0.333") + 3] = '4';
  folder.write("runs.journal", text);
  EXPECT_THAT(Journal(folder.path(), study, false, {}).unfinished(),
              ElementsAre(RunId{0, 0}, RunId{0, 1}, RunId{1, 1}));
}

TEST(Journal, AChangeCostsOnlyItsSubjectAndLosesNothing) {
  const Workspace folder;
  Study study = made_up_study(2);
  save_two_runs(folder, study);
  std::string notes;
  const Context context{.on_note = [&](std::string_view note) { notes += note; }};
  study.subjects[1].fingerprint = 8;
  EXPECT_EQ(Journal(folder.path(), study, false, context).finished(), 1U);
  EXPECT_THAT(notes, HasSubstr("running \"second\" anew"));
  study.subjects[1].fingerprint = 7;
  EXPECT_EQ(Journal(folder.path(), study, false, {}).finished(), 2U);
  study.runs = 1;
  EXPECT_EQ(Journal(folder.path(), study, false, {}).finished(), 1U);
  EXPECT_EQ(Journal(folder.path(), study, true, {}).finished(), 0U);
}

TEST(Journal, AnotherVersionIsRefusedAndLeftAlone) {
  const Workspace folder;
  const Study study = made_up_study(1);
  folder.write("runs.journal", "tway journal 2\nruns");
  EXPECT_THAT([&] { Journal(folder.path(), study, false, {}); },
              ThrowsMessage<InputError>(HasSubstr("--restart")));
  EXPECT_EQ(folder.read("runs.journal"), "tway journal 2\nruns");
}

TEST(Journal, OneFolderTakesOneSimulationAtATime) {
  const Workspace folder;
  const Study study = made_up_study(1);
  const Journal first(folder.path(), study, false, {});
  EXPECT_THAT([&] { Journal(folder.path(), study, true, {}); },
              ThrowsMessage<ResourceError>(HasSubstr("another simulation")));
}

std::vector<RunId> all_runs(const Study& study) {
  std::vector<RunId> ids;
  ids.reserve(2 * study.runs);
  for (std::uint32_t at = 0; at < 2 * study.runs; ++at)
    ids.push_back({at / study.runs, at % study.runs});
  return ids;
}

TEST(Schedule, BatchesGrowToASecondAndALaunchKeepsToOneSubject) {
  Study study = made_up_study(51);
  for (Subject& subject : study.subjects) {
    subject.run_many = [](std::span<const RunSeed>, const Context&) {
      return std::vector<Values>();
    };
  }
  Schedule schedule(study, all_runs(study), 1);
  std::vector<std::size_t> sizes;
  std::vector<RunId> taken;
  for (auto batch = schedule.take(2); !batch.empty();) {
    sizes.push_back(batch.size());
    taken.insert(taken.end(), batch.begin(), batch.end());
    batch = schedule.take(2, batch, static_cast<double>(batch.size()) / 32);
  }
  EXPECT_THAT(sizes, ElementsAre(2, 32, 17, 2, 32, 17));
  EXPECT_EQ(taken, all_runs(study));
}

TEST(Schedule, ThreadsAreKeptBusyAcrossSubjects) {
  const Study study = made_up_study(3);
  EXPECT_THAT(Schedule(study, all_runs(study), 1).take(8), SizeIs(6));
}

TEST(Runner, ARunThatNeedsAllTheMemoryRunsAlone) {
  Study study = made_up_study(3);
  study.subjects[1].run_one = [](std::uint64_t, const Context& context) {
    if (context.max_memory < 1000) throw ResourceError("too little");
    return Values{1, 2};
  };
  std::map<RunId, Values> finished;
  const auto keep = [&](RunId id, Values values) { finished[id] = std::move(values); };
  run_batch(study, all_runs(study), keep, {.threads = 3, .max_memory = 1000});
  EXPECT_THAT(finished, SizeIs(6));
  EXPECT_THROW(run_batch(study, all_runs(study), keep, {.threads = 3, .max_memory = 999}),
               ResourceError);
}

}  // namespace
}  // namespace tway::simulating
