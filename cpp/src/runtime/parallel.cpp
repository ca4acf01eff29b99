#include "runtime/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace etalonic {

class TaskQueue {
 public:
  TaskQueue(std::size_t tasks, const Execution& execution,
            const std::function<void(const Task&)>& run)
      : tasks_(tasks), execution_(execution), run_(run), end_(tasks) {}

  void work(std::size_t worker) noexcept {
    for (std::size_t index; (index = next_++) < end_;) {
      try {
        checkpoint(index, worker, 0);
        run_({index, worker, *this});
        ++finished_;
      } catch (const Stopped&) {
      } catch (...) {
        fail(index);
      }
    }
    const std::scoped_lock lock(mutex_);
    ++idle_workers_;
    became_idle_.notify_one();
  }

  void checkpoint(std::size_t index, std::size_t worker, double share_of_task_done) {
    if (worker == 0) report(share_of_task_done);
    if (index >= end_) throw Stopped{};
  }

  /// Keeps reporting while other threads finish, so that their long tasks can be cancelled too.
  void wait_for(std::size_t workers) noexcept {
    while (!all_idle_soon(workers)) report(0);
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  struct Stopped {};

  bool all_idle_soon(std::size_t workers) {
    std::unique_lock lock(mutex_);
    return became_idle_.wait_for(lock, std::chrono::milliseconds(50),
                                 [&] { return idle_workers_ == workers; });
  }

  void report(double share_of_task_done) noexcept {
    if (!execution_.progress || end_ == 0) return;
    try {
      execution_.progress((double(finished_) + share_of_task_done) / double(tasks_));
    } catch (...) {
      fail(0);
    }
  }

  /// Earlier tasks run on, so the error that is kept does not depend on timing.
  void fail(std::size_t index) noexcept {
    const std::scoped_lock lock(mutex_);
    if (index >= end_) return;
    end_ = index;
    error_ = std::current_exception();
  }

  const std::size_t tasks_;
  const Execution& execution_;
  const std::function<void(const Task&)>& run_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> finished_ = 0;
  std::atomic<std::size_t> end_;
  std::mutex mutex_;
  std::condition_variable became_idle_;
  std::size_t idle_workers_ = 0;
  std::exception_ptr error_;
};

void Task::checkpoint(double share_of_task_done) const {
  queue.checkpoint(index, worker, share_of_task_done);
}

std::size_t worker_count(std::size_t tasks, const Execution& execution) noexcept {
  return std::max<std::size_t>(1, std::min(tasks, execution.threads));
}

void parallel_for(std::size_t tasks, const Execution& execution,
                  const std::function<void(const Task&)>& run) {
  TaskQueue queue(tasks, execution, run);
  const std::size_t workers = worker_count(tasks, execution);
  std::vector<std::thread> helpers;
  helpers.reserve(workers - 1);
  try {
    for (std::size_t worker = 1; worker < workers; ++worker) {
      helpers.emplace_back([&queue, worker] { queue.work(worker); });
    }
  } catch (const std::system_error&) {
    // The system has no more threads to give; those that started do all the tasks.
  }
  queue.work(0);
  if (!helpers.empty()) queue.wait_for(helpers.size() + 1);
  for (std::thread& helper : helpers) helper.join();
  queue.rethrow();
}

Execution sized_for(double nanoseconds, const Execution& execution) {
  constexpr double worth_a_thread = 250'000;  // starting one takes 50 µs, and its cache is cold
  Execution sized = execution;
  sized.threads = static_cast<std::size_t>(
      std::max(1.0, std::min(double(execution.threads), nanoseconds / worth_a_thread)));
  return sized;
}

}  // namespace etalonic
