// predict_cpp MODEL < NUMBERS
// Reads a row of readings (or the pixels of a tile) at a time, and prints its status, its scores
// and its class. "nan" is a missing reading. Lagged models are for track.c, or for a whole batch.
#include <algorithm>
#include <cstdio>
#include <etalonic/model.hpp>
#include <exception>
#include <vector>

namespace {

bool read_numbers(std::vector<double>& numbers) {
  return std::ranges::all_of(numbers, [](double& x) { return std::scanf("%lf", &x) == 1; });
}

void run(const etalonic::Model& model) {
  const etalonic::Output& output = model.output();
  const auto* tile = model.tiles() ? &model.tiles()->encoder.settings() : nullptr;
  const std::size_t height = tile ? tile->height : 1;
  const std::size_t width = tile ? tile->width * tile->channels : model.inputs().size();

  // All the memory is made ready here: the loop allocates nothing.
  etalonic::Workspace workspace(model);
  std::vector<double> numbers(height * width), scores(output.names.size());
  const etalonic::MatrixView<const double> given(numbers.data(), height, width);
  std::int32_t chosen{};
  etalonic::Status status{};
  etalonic::Results<double> results{.scores = {scores.data(), 1, scores.size()},
                                    .status = {&status, 1}};
  if (output.one_class()) results.classes = {&chosen, 1};

  while (read_numbers(numbers)) {
    if (tile) {
      model.predict(etalonic::ImageView(given, tile->channels), results, workspace);
    } else {
      model.predict(given, results, workspace);
    }
    const char* verdicts[] = {"ok", "outside", "imputed", "unusable"};
    std::printf("%s", verdicts[int(status)]);
    for (const double score : scores) std::printf("\t%.17g", score);
    if (output.one_class()) {
      const bool unknown = chosen == etalonic::unknown_class;
      std::printf("\t%s", unknown ? "unknown" : output.names[std::size_t(chosen)].c_str());
    }
    std::printf("\n");
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) {
    std::fprintf(stderr, "usage: predict_cpp MODEL < NUMBERS\n");
    return 2;
  }
  try {
    run(etalonic::Model::load(arguments[1]));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
