#include <algorithm>
#include <cmath>

#include "model/predict.hpp"
#include "runtime/parallel.hpp"

namespace etalonic {
namespace {

using model::Plan;

bool is_familiar(const Tiles& tiles, std::size_t chosen, std::span<const double> inputs) noexcept {
  double squares = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const double deviation = (inputs[i] - tiles.centres(chosen, i)) / tiles.scales(chosen, i);
    squares += deviation * deviation;
  }
  return std::sqrt(squares / double(inputs.size())) <= tiles.radii[chosen];
}

/// At most a block of tiles.
void predict_tiles(const Plan& plan, const ImageView& image, std::size_t first, std::size_t count,
                   const Results<double>& all, Workspace& workspace) {
  const Tiles& tiles = *plan.parts.tiles;
  const iei::TileSettings& size = tiles.encoder.settings();
  const std::size_t across = image.width() / size.width;
  std::byte* memory = workspace.reserve(plan.workspace_bytes);
  const MatrixView rows(reinterpret_cast<double*>(memory + plan.tiles_offset), count, plan.width);
  const Results<double> results = model::slice(all, first, count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t x = (first + i) % across * size.width, y = (first + i) / across * size.height;
    if (!tiles.encoder.encode(image.crop(x, y, size.width, size.height),
                              {memory, tiles.encoder.scratch_bytes()}, rows.row(i))) {
      require(!results.status.empty(), "a pixel is NaN, infinite or too large",
              {.item = first + i, .item_kind = "tile"});
      std::ranges::fill(rows.row(i), std::numeric_limits<double>::infinity());
    }
  }
  model::predict_rows<double>(plan, rows, 0, count, results, workspace);
  if (tiles.radii.empty()) return;
  for (std::size_t i = 0; i < results.classes.size(); ++i) {
    std::int32_t& chosen = results.classes[i];
    if (chosen != unknown_class && !is_familiar(tiles, std::size_t(chosen), rows.row(i))) {
      chosen = unknown_class;
    }
  }
}

}  // namespace

std::size_t Model::tile_count(const ImageView& image) const {
  require(tiles(), "this model takes rows, not tiles");
  const iei::TileSettings& size = tiles()->encoder.settings();
  require(tiles()->encoder.accepts(image),
          "the image's channels or depth differ from those that the model was trained on");
  require(image.height() >= size.height && image.width() >= size.width,
          "the image is smaller than the model's tiles");
  return image.height() / size.height * (image.width() / size.width);
}

void Model::predict(const ImageView& image, const Results<double>& results,
                    Workspace& workspace) const {
  const std::size_t count = tile_count(image), step = plan_->block_rows;
  model::check_results(*plan_, count, results);
  for (std::size_t first = 0; first < count; first += step) {
    predict_tiles(*plan_, image, first, std::min(step, count - first), results, workspace);
  }
}

void Model::predict(const ImageView& image, const Results<double>& results,
                    const Execution& execution) const {
  const std::size_t count = tile_count(image), step = plan_->block_rows;
  model::check_results(*plan_, count, results);
  const std::size_t tasks = divide_up(count, step);
  std::vector<Workspace> workspaces(worker_count(tasks, execution));
  parallel_for(tasks, execution, [&](const Task& task) {
    const std::size_t first = task.index * step;
    predict_tiles(*plan_, image, first, std::min(step, count - first), results,
                  workspaces[task.worker]);
  });
}

}  // namespace etalonic
