#include "etalonic/model.hpp"

#include <array>
#include <cstring>
#include <thread>

#include "allocations.hpp"
#include "check.hpp"
#include "etalonic/model/networks.hpp"
#include "model_trial.hpp"

namespace {

using namespace etalonic;
using namespace trial;

/// The saved file of each kind.
std::vector<Model> saved_models() {
  std::vector<Model> models;
  for (const auto& file :
       std::filesystem::directory_iterator(ETALONIC_TESTS_FOLDER "/model/saved")) {
    models.push_back(Model::load(file));
  }
  CHECK(!models.empty());
  return models;
}

template <class T>
void check_no_allocation(const Model& model) {
  for (const std::size_t count : {1, 700}) {
    Trial<T> trial(model, count);
    Workspace workspace(model);
    CHECK(check::allocations_in([&] {
            trial.run(workspace);
            if (!model.tiles()) model.predict(trial.samples.row(0), trial.scores.row(0), workspace);
          }) == 0);
  }
}

/// Gives 2 a + b + 1.
Model plane() {
  const nn::Network network{nn::Architecture({2, 1}), {2, 1, 1}};
  return make_model(nn::Ensemble({network}, nn::Scaling::none(2), nn::Scaling::none(1)));
}

}  // namespace

TEST(model_prediction_does_not_allocate) {
  for (const Model& model : saved_models()) {
    check_no_allocation<float>(model);
    check_no_allocation<double>(model);
  }
}

TEST(model_serves_many_threads) {
  for (const Model& model : saved_models()) {
    Trial<double> alone(model, 600), split = alone;
    std::vector<Trial<double>> trials(8, alone);
    alone.run(Workspace());
    split.run(Execution{.threads = 3});
    CHECK(split.agrees_with(alone));
    std::vector<std::thread> threads;
    for (auto& trial : trials) threads.emplace_back([&trial] { trial.run(Workspace()); });
    for (std::thread& thread : threads) thread.join();
    for (const auto& trial : trials) CHECK(trial.agrees_with(alone));
  }
}

TEST(model_survives_its_file) {
  for (const Model& model : saved_models()) {
    Trial<double> before(model, 50), after(Model::from_json(model.to_json()), 50);
    before.run(Workspace());
    after.run(Workspace());
    CHECK(after.agrees_with(before));
  }
}

TEST(model_tells_a_dead_sensor_from_a_healthy_one) {
  const Input unit{.low = 0, .high = 1};
  const Model model =
      plane().with_inputs({unit, unit}, {{.input = 0}, {.input = 1, .impute = 0.5}});
  Workspace workspace;
  double score = 0;
  const auto status = [&](double a, double b) {
    return model.predict(std::array{a, b}, {&score, 1}, workspace);
  };
  CHECK(status(1, 0) == Status::ok && score == 3);
  CHECK(status(2, 0) == Status::outside && score == 5);
  CHECK(status(2, missing) == Status::imputed && score == 5.5);
  CHECK(status(missing, 0) == Status::unusable && std::isnan(score));
  CHECK(status(0, HUGE_VAL) == Status::unusable && std::isnan(score));
}

TEST(model_reads_strided_rows_and_checks_shapes) {
  const double table[] = {1, 2, missing, 3, 4, missing};
  Matrix<double> scores(2, 1);
  Workspace workspace;
  const Model model = plane();
  model.predict(MatrixView(table, 2, 2, 3), {scores}, workspace);
  CHECK(scores(0, 0) == 5 && scores(1, 0) == 11);
  CHECK_REFUSED("row 0, column 1",
                model.predict(MatrixView(table + 1, 2, 2, 3), {scores}, workspace));
  CHECK_REFUSED("takes 2 columns", model.predict(MatrixView(table, 2, 3), {scores}, workspace));
  CHECK_REFUSED("every row", model.predict(MatrixView(table, 3, 2), {scores}, workspace));
}

TEST(model_loader_survives_any_number_in_any_place) {
  const char* numbers[] = {"0",        "1",          "-1",    "5",      "0.5",
                           "16777216", "4294967295", "1e300", "\"nan\""};
  std::size_t accepted = 0, tried = 0;
  for (const Model& model : saved_models()) {
    const std::string text = without_checksum(model.with_metadata({}).to_json());
    for (std::size_t at = 1; at < text.size(); ++at) {
      if (text[at] < '0' || text[at] > '9' || !std::strchr(":[,", text[at - 1])) continue;
      const std::size_t length = text.find_first_of(",]}", at) - at;
      accepted += exercise(std::string(text).replace(at, length, numbers[tried++ % 9]));
    }
  }
  CHECK(accepted > 0 && accepted < tried);
}

TEST(model_files_of_many_numbers_can_be_cancelled) {
  const nn::Network network{nn::Architecture({400, 400}), std::vector<double>(401 * 400)};
  const Model model =
      make_model(nn::Ensemble({network}, nn::Scaling::none(400), nn::Scaling::none(400)));
  const Execution cancelled{.progress = [](double) { throw InputError("cancelled"); }};
  CHECK_REFUSED("cancelled", model.to_json(cancelled));
  CHECK_REFUSED("cancelled", Model::from_json(model.to_json(), cancelled));
}
