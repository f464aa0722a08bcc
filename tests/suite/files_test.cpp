#include "base/files.hpp"

#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "base/text.hpp"
#include "suite/tables.hpp"
#include "support/program.hpp"

namespace tway::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

TEST(Text, TrimsEveryKindOfSpace) {
  EXPECT_EQ(text::trim(" \t\xC2\xA0 a b\xE3\x80\x80\r\n"), "a b");
  EXPECT_EQ(text::trim("à"), "à");
  EXPECT_EQ(text::trim(" \xC2\xA0"), "");
}

TEST(Text, SuggestsOnlyWhatIsClose) {
  const Strings names = {"Browser", "Paper", "OS"};
  EXPECT_EQ(text::closest("brwoser", names), "Browser");
  EXPECT_EQ(text::closest("Papr", names), "Paper");
  EXPECT_EQ(text::closest("DB", names), std::nullopt);
}

TEST(Text, QuotesStayOnOneLineAndEndOnAWholeCharacter) {
  EXPECT_EQ(text::quote("a\n\x1b"), "\"a\\n\\u001b\"");
  EXPECT_EQ(text::quote(std::string(59, 'a') + "é"), "\"" + std::string(59, 'a') + "...\"");
  EXPECT_EQ(text::quote_list(Strings{"a", "b", "c"}, 2), "\"a\", \"b\" and 1 more");
  EXPECT_EQ(text::count_of(1'234'567, "row"), "1,234,567 rows");
}

TEST(Text, FoldsCaseInAnyScriptAndKeepsStrayBytes) {
  EXPECT_EQ(text::fold_case("ΟΔΟΣ οδος ЖÄİ \xFF"), "οδοσ οδοσ жäi \xFF");
}

TEST(Text, ShowsControlAndDirectionCharactersAsEscapes) {
  EXPECT_EQ(text::printable("\x1b[0m\r\x7f\xC2\x9B\xE2\x80\xAE\xE2\x81\xA6\xE2\x80\x8F\x9B"),
            R"(\u001b[0m\r\u007f\u009b\u202e\u2066\u200f\x9b)");
  const std::string harmless = "a\tb\r\n\u05D0 \U0001F469\u200D\U0001F4BB\n";
  EXPECT_EQ(text::printable(harmless), harmless);
}

TEST(Text, AnyTextIsASeedAndNumbersStandForThemselves) {
  EXPECT_EQ(text::parse_seed(" 007"), 7U);
  EXPECT_EQ(text::parse_seed("18446744073709551615"), ~std::uint64_t{0});
  EXPECT_EQ(text::parse_seed("foobar"), 0x85944171F73967E8U);  // A test vector of FNV-1a.
  EXPECT_NE(text::parse_seed("18446744073709551616"), text::parse_seed("18446744073709551617"));
}

TEST(Text, AJsonStringEscapesWhatJsonForbids) {
  EXPECT_EQ(text::json_string("\x01\"\\b\n"), R"("\u0001\"\\b\n")");
}

TEST(Files, ReadingHasALimitAndNamesTheCause) {
  const Workspace folder;
  folder.write("a", "\xEF\xBB\xBFtext");
  EXPECT_EQ(files::read_text(folder.path("a")), "text");
  EXPECT_THROW(files::read_bytes(folder.path("a"), 6), ResourceError);
  EXPECT_THROW(files::read_bytes("/dev/zero", 100'000), ResourceError);
  EXPECT_THAT(error_of([&] { files::read_bytes(folder.path("b")); }), HasSubstr("No such file"));
  EXPECT_THAT(error_of([&] { files::read_bytes(folder.path()); }), HasSubstr("directory"));
}

TEST(Files, ReplacingKeepsPermissionsAndLinks) {
  const Workspace folder;
  folder.write("real/a", "old");
  fs::permissions(folder.path("real/a"), fs::perms(0640));
  fs::create_symlink("real/a", folder.path("link"));
  fs::create_symlink("real/b", folder.path("dangling"));
  files::replace_file(folder.path("link"), "new");
  files::replace_file(folder.path("dangling"), "made");
  EXPECT_TRUE(fs::is_symlink(folder.path("link")));
  EXPECT_EQ(folder.read("real/a"), "new");
  EXPECT_EQ(folder.read("real/b"), "made");
  EXPECT_EQ(fs::status(folder.path("real/a")).permissions(), fs::perms(0640));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path("real")), {}), 2);
}

TEST(Files, AMountedFileIsWrittenInPlace) {
  const Workspace folder;
  folder.write("outside", "the old content");
  folder.write("box/out", "");
  const std::string outside = folder.path("outside");
  const std::string inside = folder.path("box/out");
  constexpr int kCannotMount = 77;
  const pid_t child = fork();
  if (child == 0) {
    // The mount belongs to this process alone, and ends with it.
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0 ||
        mount(outside.c_str(), inside.c_str(), nullptr, MS_BIND, nullptr) != 0) {
      _exit(kCannotMount);
    }
    const bool written = error_of<Error>([&] {
                           files::replace_file(inside, std::string(10'000, 'x'));
                           files::replace_file(inside, "new");
                         }) == "no error";
    _exit(written ? 0 : 1);
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  if (WEXITSTATUS(status) == kCannotMount) GTEST_SKIP() << "this user cannot mount a file";
  EXPECT_EQ(status, 0);
  EXPECT_EQ(folder.read("outside"), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path("box")), {}), 1);
}

TEST(Files, APipeIsWrittenInPlace) {
  const Workspace folder;
  ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
  const std::string content(200'000, 'x');
  const std::jthread writer([&] { files::replace_file(folder.path("pipe"), content); });
  EXPECT_EQ(files::read_bytes(folder.path("pipe")), content);
  EXPECT_TRUE(fs::is_fifo(folder.path("pipe")));
}

TEST(Files, WhatCannotBeWrittenIsKnownBeforehand) {
  const Workspace folder;
  fs::create_symlink("loop", folder.path("loop"));
  for (const char* name : {"", "absent/a", "loop"}) {
    EXPECT_THROW(files::check_writable(folder.path(name)), ResourceError) << name;
  }
}

}  // namespace
}  // namespace tway::testing
