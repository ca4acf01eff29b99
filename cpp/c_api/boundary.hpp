// What the files of the C interface share.
#pragma once

#include "etalonic/c_api.h"
#include "etalonic/error.hpp"
#include "etalonic/model.hpp"

struct etalonic_model {
  etalonic::Model model;
  std::size_t outputs = model.output().names.size();
};

namespace etalonic::c_api {

/// Keeps the message of the exception being handled, and gives its code.
int record_error() noexcept;

/// Runs the body of a C function, so that no exception leaves it.
template <class Body>
int guarded(Body body) noexcept {
  try {
    body();
    return ETALONIC_OK;
  } catch (...) {
    return record_error();
  }
}

template <class T>
T* given(T* pointer, const char* name) {
  if (!pointer) throw InputError(std::string(name) + " is NULL");
  return pointer;
}

/// Stores a new handle, or NULL if making it fails.
template <class Handle, class Make>
int create(Handle** handle, const char* name, Make make) noexcept {
  return guarded([&] {
    *given(handle, name) = nullptr;
    *handle = new Handle{make()};
  });
}

}  // namespace etalonic::c_api
