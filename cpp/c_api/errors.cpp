#include <cstdio>
#include <new>

#include "boundary.hpp"

namespace {

// A fixed buffer, because running out of memory must be reported too.
thread_local char last_error[2048];

int record(int code, const char* message) noexcept {
  std::snprintf(last_error, sizeof last_error, "%s", message);
  return code;
}

}  // namespace

int etalonic::c_api::record_error() noexcept {
  try {
    throw;
  } catch (const InputError& error) {
    return record(ETALONIC_INPUT_ERROR, error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return record(ETALONIC_FILE_ERROR, error.what());
  } catch (const std::bad_alloc&) {
    return record(ETALONIC_MEMORY_ERROR, "there is not enough memory");
  } catch (const std::exception& error) {
    return record(ETALONIC_OTHER_ERROR, error.what());
  } catch (...) {
    return record(ETALONIC_OTHER_ERROR, "an unknown error");
  }
}

const char* etalonic_last_error() { return last_error; }
