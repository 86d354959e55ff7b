#include "libconvert/support/ordered_work.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "libconvert/support/interruption.h"
#include "libconvert/support/system.h"

namespace profconv {
namespace {

template <class Step>
std::exception_ptr attempt(const Step& step) {
  try {
    step();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

class OrderedRun;
thread_local OrderedRun* run_of_thread = nullptr;

// The parts of one call of `share_with_idle_threads`.
struct SharedParts {
  const size_t count;
  const std::function<void(size_t)>& work;
  size_t taken = 0;
  size_t done = 0;
  size_t first_failed = SIZE_MAX;
  std::exception_ptr error{};
};

// Every thread does the same: take a piece, work on it, then finish all pieces whose turn it is.
// Memory can run out at any step, so handling an exception must not need any.
class OrderedRun {
 public:
  OrderedRun(unsigned jobs, const std::function<Work()>& next, const std::function<bool()>& is_full)
      : jobs_(jobs), next_(next), is_full_(is_full) {}

  void run() {
    take_part();
    // No helper is started once the run is over.
    for (std::thread& helper : helpers_) helper.join();
    if (error_) std::rethrow_exception(error_);
    if (taking_error_) std::rethrow_exception(taking_error_);
  }

  // False if it has done nothing, as no thread could help.
  bool share(size_t count, const std::function<void(size_t)>& work) {
    Lock lock(mutex_);
    if (jobs_ == 1 || shared_ != nullptr) return false;
    SharedParts parts{count, work};
    shared_ = &parts;
    start_helper();
    changed_.notify_all();
    while (parts.taken < count) do_shared_part(lock);
    shared_done_.wait(lock, [&] { return parts.done == count; });
    shared_ = nullptr;
    if (parts.error) std::rethrow_exception(parts.error);
    return true;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Piece {
    Work work{};
    Finish finish{};
    std::exception_ptr error{};  // Takes its turn, so the same is thrown for any number of threads.
    bool done = false;
  };

  void take_part() {
    const InterruptionScope of_caller(interruption_);
    OrderedRun* const outer_run = std::exchange(run_of_thread, this);
    while (Piece* piece = take()) {
      piece->error = attempt([&] { piece->finish = piece->work(); });
      piece->work = nullptr;
      finish_in_turn(*piece);
    }
    run_of_thread = outer_run;
  }

  // Null when the run is over. While there is no piece to take, it helps with shared parts.
  Piece* take() {
    Lock lock(mutex_);
    while (!error_ && !(exhausted_ && pieces_.empty())) {
      if (!exhausted_ && !taking_ && has_room()) {
        if (Piece* piece = next_piece(lock)) return piece;
      } else if (shared_ != nullptr && shared_->taken < shared_->count) {
        do_shared_part(lock);
      } else {
        changed_.wait(lock);
      }
    }
    return nullptr;
  }

  Piece* next_piece(Lock& lock) {
    taking_ = true;
    lock.unlock();
    Piece* piece = nullptr;
    const std::exception_ptr error = attempt([&] {
      check_interruption();
      Work work = next_();
      const std::lock_guard adding(mutex_);
      if (work) piece = &pieces_.emplace_back(Piece{.work = std::move(work)});
    });
    lock.lock();
    taking_ = false;
    taking_error_ = error;
    exhausted_ = piece == nullptr;
    // Each thread holds on to some memory, so start another only if all existing ones may be busy.
    if (!exhausted_ && pieces_.size() > helpers_.size()) start_helper();
    changed_.notify_all();
    return piece;
  }

  void do_shared_part(Lock& lock) {
    SharedParts& parts = *shared_;
    const size_t part = parts.taken++;
    lock.unlock();
    const std::exception_ptr error = attempt([&] { parts.work(part); });
    lock.lock();
    if (error && part < parts.first_failed) {
      parts.first_failed = part;
      parts.error = error;
    }
    if (++parts.done == parts.count) shared_done_.notify_one();
  }

  [[nodiscard]] bool has_room() const {
    constexpr size_t always_allowed = 4;
    if (pieces_.size() >= size_t{2} * jobs_) return false;
    return pieces_.size() < always_allowed || !is_full_ || !is_full_();
  }

  void start_helper() {
    if (error_ || helpers_.size() + 1 >= jobs_) return;
    try {
      os::move_to_another_processor(helpers_.emplace_back([this] { take_part(); }));
    } catch (const std::exception&) {
      return;  // There is no room for more threads; those that we have do the work.
    }
  }

  void finish_in_turn(Piece& piece) {
    Lock lock(mutex_);
    piece.done = true;
    if (std::exchange(finishing_, true)) return;
    while (!error_ && !pieces_.empty() && pieces_.front().done) {
      Finish finish = std::exchange(pieces_.front().finish, nullptr);
      std::exception_ptr error = pieces_.front().error;
      lock.unlock();
      if (!error && finish) error = attempt(finish);
      finish = nullptr;
      lock.lock();
      error_ = error;
      pieces_.pop_front();
      changed_.notify_all();
    }
    finishing_ = false;
  }

  const unsigned jobs_;
  const std::function<Work()>& next_;
  const std::function<bool()>& is_full_;
  const Interruption* const interruption_ = current_interruption();

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable changed_;
  std::vector<std::thread> helpers_;
  std::deque<Piece> pieces_;
  bool taking_ = false;
  bool finishing_ = false;
  bool exhausted_ = false;
  std::exception_ptr error_;
  std::exception_ptr taking_error_;  // Comes after every piece.
  SharedParts* shared_ = nullptr;
  std::condition_variable shared_done_;
};

}  // namespace

void run_in_order(unsigned jobs, const std::function<Work()>& next,
                  const std::function<bool()>& is_full) {
  os::prepare_for_exceptions();
  OrderedRun(std::max(jobs, 1U), next, is_full).run();
}

void run_in_order(unsigned jobs, size_t count, const std::function<Finish(size_t)>& work) {
  size_t given = 0;
  run_in_order(static_cast<unsigned>(std::min<size_t>(jobs, count)), [&]() -> Work {
    if (given == count) return nullptr;
    return [&work, index = given++] { return work(index); };
  });
}

void share_with_idle_threads(size_t count, const std::function<void(size_t)>& work) {
  if (count > 1 && run_of_thread != nullptr && run_of_thread->share(count, work)) return;
  for (size_t part = 0; part < count; ++part) work(part);
}

void share_in_slices(size_t count, size_t slice_size,
                     const std::function<void(size_t, size_t)>& work) {
  share_with_idle_threads((count + slice_size - 1) / slice_size, [&](size_t slice) {
    work(slice * slice_size, std::min(count, (slice + 1) * slice_size));
  });
}

unsigned available_jobs() { return os::usable_processors(); }

}  // namespace profconv
