#pragma once

#include <stdexcept>

namespace tway {

/// Base of everything the library throws. The message is written for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Bad options or a bad file. The program exits with 2.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A limit or a resource: memory, no GPU, a failed write. The program exits with 3.
class ResourceError : public Error {
 public:
  using Error::Error;
};

/// A stop was requested in a job that has no partial result. The program exits with 130.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

}  // namespace tway
