#include "boundary.hpp"

using namespace etalonic;
using namespace etalonic::c_api;

static_assert(int(Status::outside) == ETALONIC_ROW_OUTSIDE &&
              int(Status::imputed) == ETALONIC_ROW_IMPUTED &&
              int(Status::unusable) == ETALONIC_ROW_UNUSABLE &&
              unknown_class == ETALONIC_UNKNOWN_CLASS);

namespace {

/// A shared library pays a call for each use of a thread's variable, and a second one to see
/// whether it has been constructed. A plain pointer spares the second.
Workspace& workspace() {
  constinit thread_local Workspace* known = nullptr;
  if (known) [[likely]]
    return *known;
  thread_local Workspace owned;
  return *(known = &owned);
}

template <class T>
Results<T> results(const Model& model, std::size_t count, T* scores, std::int32_t* classes,
                   std::uint8_t* status) noexcept {
  return {{scores, scores ? count : 0, model.output().names.size()},
          {classes, classes ? count : 0},
          {reinterpret_cast<Status*>(status), status ? count : 0}};
}

template <class T>
[[gnu::noinline]] void predict_rows(const etalonic_model* handle, const T* rows, std::size_t count,
                                    std::size_t columns, T* scores, std::int32_t* classes,
                                    std::uint8_t* status) {
  const Model& model = given(handle, "model")->model;
  model.predict(MatrixView(count > 0 ? given(rows, "rows") : rows, count, columns),
                results(model, count, scores, classes, status), workspace());
}

template <class T>
int predict(const etalonic_model* handle, const T* rows, std::size_t count, std::size_t columns,
            T* scores, std::int32_t* classes, std::uint8_t* status) noexcept {
  return guarded([&] {
    if (!(count == 1 && handle && rows && scores && status)) {
      return predict_rows(handle, rows, count, columns, scores, classes, status);
    }
    const std::span row_scores(scores, handle->outputs);
    *status = std::uint8_t(handle->model.predict({rows, columns}, row_scores, workspace()));
    if (classes) *classes = handle->model.choose(row_scores);
  });
}

ImageView image_of(const void* pixels, int type, std::size_t height, std::size_t width,
                   std::size_t channels, std::size_t stride) {
  require(channels > 0 && stride / channels >= width, "stride is less than width times channels");
  const auto as = [&]<class Sample>(Sample) {
    const MatrixView samples(static_cast<const Sample*>(pixels), height, width * channels, stride);
    return ImageView(samples, channels);
  };
  if (type == ETALONIC_UINT8) return as(std::uint8_t{});
  if (type == ETALONIC_UINT16) return as(std::uint16_t{});
  if (type == ETALONIC_FLOAT) return as(float{});
  require(type == ETALONIC_DOUBLE, "pixel_type is not one of the four types");
  return as(double{});
}

}  // namespace

int etalonic_predict(const etalonic_model* model, const double* rows, size_t count, size_t columns,
                     double* scores, int32_t* classes, uint8_t* status) {
  return predict(model, rows, count, columns, scores, classes, status);
}

int etalonic_predict_float(const etalonic_model* model, const float* rows, size_t count,
                           size_t columns, float* scores, int32_t* classes, uint8_t* status) {
  return predict(model, rows, count, columns, scores, classes, status);
}

int etalonic_predict_tiles(const etalonic_model* handle, const void* pixels, int pixel_type,
                           size_t height, size_t width, size_t channels, size_t stride,
                           double* scores, int32_t* classes, uint8_t* status) {
  return guarded([&] {
    const Model& model = given(handle, "model")->model;
    const ImageView image =
        image_of(given(pixels, "pixels"), pixel_type, height, width, channels, stride);
    model.predict(image, results(model, model.tile_count(image), scores, classes, status),
                  workspace());
  });
}

int etalonic_choose(const etalonic_model* model, const double* scores, int32_t* chosen) {
  return guarded([&] {
    const std::span row(given(scores, "scores"), etalonic_output_count(model));
    *given(chosen, "chosen") = given(model, "model")->model.choose(row);
  });
}
