#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Files in and out. The path "-" is standard input, or standard output for writing.
namespace tway::files {

/// Such as ".csv", in lower case.
std::string extension(const std::string& path);

/// Replaces a file only once the new one is whole, keeping its permissions and following symbolic
/// links. Devices, pipes and a file that cannot be replaced, such as a mounted one, are written
/// in place. Throws ResourceError.
void replace_file(const std::string& path, std::string_view content);

/// The same, but a terminal gets the content as `text::printable` gives it.
void write_for_reader(const std::string& path, std::string_view content);

/// Throws the ResourceError that `replace_file` is sure to throw, so that no work is wasted.
void check_writable(const std::string& path);

/// Whether two paths lead to one file, which need not exist yet. "-" and "" lead to none.
bool same_file(const std::string& a, const std::string& b);

/// Whether `replace_file` would write in place, as to a device or a pipe.
bool is_stream(const std::string& path);

inline constexpr std::uint64_t kMaxTextBytes = std::uint64_t{256} << 20;

/// How messages name a file that is read.
std::string source_name(const std::string& path);

/// Throws InputError if the file cannot be read, and ResourceError if it is over `max_bytes`.
std::string read_bytes(const std::string& path, std::uint64_t max_bytes = kMaxTextBytes);

/// To UTF-8 from `encoding`, which is UTF-8 if empty. A byte-order mark stays. Throws InputError,
/// with the line, for bytes that are not text in that encoding; it advises the option whose
/// keyword is `option`.
std::string decode(std::string bytes, const std::string& encoding, std::string_view source,
                   std::string_view option = "encoding");

/// From UTF-8 back to `encoding`.
std::string encode(std::string text, const std::string& encoding);

/// A file as UTF-8 text, without a byte-order mark.
std::string read_text(const std::string& path, const std::string& encoding = "",
                      std::uint64_t max_bytes = kMaxTextBytes,
                      std::string_view option = "encoding");

/// Returns false, with the cause in errno, if not all could be written.
bool write_all(int descriptor, std::string_view content);

/// Throws the ResourceError for that errno.
[[noreturn]] void fail_to_write(const std::string& path, int cause);

}  // namespace tway::files
