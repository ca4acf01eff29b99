#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>

#include "etalonic/error.hpp"
#include "etalonic/model.hpp"
#include "model/format.hpp"

namespace etalonic {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const noexcept { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

void check_call(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

File open_file(const fs::path& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode));
  check_call(file != nullptr);
  return file;
}

std::string read_model_text(const fs::path& path) {
  const File file = open_file(path, "rb");
  std::string text;
  const auto read_more = [&](std::size_t bytes) {
    const std::size_t had = text.size();
    text.resize(had + bytes);
    text.resize(had + std::fread(text.data() + had, 1, bytes, file.get()));
    check_call(!std::ferror(file.get()));
    model::check_file_size(text.size());
  };
  read_more(4096);
  model::check_file_start(text);
  if (fs::is_regular_file(path)) {
    model::check_file_size(fs::file_size(path));
    read_more(fs::file_size(path));
  }
  while (!std::feof(file.get())) read_more(1 << 16);  // a pipe does not tell its size
  return text;
}

void write_text(const File& file, const std::string& text) {
  check_call(std::fwrite(text.data(), 1, text.size(), file.get()) == text.size());
  check_call(std::fflush(file.get()) == 0);
}

void replace_file(const fs::path& path, const std::string& text) {
  if (fs::exists(path) && !fs::is_regular_file(path)) {  // a pipe or a device cannot be replaced
    return write_text(open_file(path, "wb"), text);
  }
  const fs::path target = fs::weakly_canonical(path);
  const fs::path draft =
      target.parent_path() / (".etalonic-" + std::to_string(std::random_device{}()) + ".tmp");
  const File file = open_file(draft, "wbx");
  try {
    if (fs::exists(target)) fs::permissions(draft, fs::status(target).permissions());
    write_text(file, text);
    check_call(fsync(fileno(file.get())) == 0);
    fs::rename(draft, target);
  } catch (...) {
    std::remove(draft.c_str());
    throw;
  }
}

}  // namespace

Model Model::load(const fs::path& path, const Execution& execution) {
  try {
    return from_json(read_model_text(path), execution);
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  } catch (const std::system_error& error) {
    throw fs::filesystem_error("cannot read the model", path, error.code());
  }
}

void Model::save(const fs::path& path, const Execution& execution) const {
  try {
    replace_file(path, to_json(execution));
  } catch (const std::system_error& error) {
    throw fs::filesystem_error("cannot save the model", path, error.code());
  }
}

}  // namespace etalonic
