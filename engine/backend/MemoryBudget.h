#pragma once

// The process has one memory budget for the host and one for the GPU. Each pipeline draws on one through an account.

#include "engine/backend/FreeMemory.h"

#include <atomic>
#include <functional>
#include <memory>
#include <memory_resource>
#include <stop_token>
#include <string>

namespace tracklens {

/// An account's limit or the process's budget would be passed.
class OverBudget : public std::bad_alloc {};

/// Counts what one pipeline holds. As a memory resource, it gives counted host memory to any thread.
class MemoryAccount : public std::pmr::memory_resource {
public:
    enum class Place : std::uint8_t { Host, Device };

    /// The budget is half of measure(), which is asked when the place has no other account. `limit` is this account's
    /// own; 0 is the whole budget, and more than the budget is granted as far as it was free. release() must give
    /// back all that the account holds. Any thread may call it between the account's turns, and the destructor does.
    MemoryAccount(Place place, const std::function<FreeMemory()>& measure, std::size_t limit,
                  std::function<void()> release);
    ~MemoryAccount() override;

    std::size_t limit() const { return m_limit; }
    std::size_t peak() const { return m_peak; }
    /// Such as "the memory budget of 20 MB (half of what is free under ulimit -v)".
    std::string describeLimit() const;

    /// Throws OverBudget.
    void take(std::size_t bytes);
    void giveBack(std::size_t bytes);

    /// Held while an account's memory is in use. Turns go side by side, but one that is `alone` waits for the others
    /// to end, and then has every account released.
    class Turn {
    public:
        /// Throws Cancelled if it has to wait and `stop` asks for it.
        Turn(MemoryAccount& account, bool alone, const std::stop_token& stop);
        Turn(const Turn&) = delete;
        ~Turn();

    private:
        MemoryAccount& m_account;
    };

private:
    struct Budget;

    void* do_allocate(std::size_t bytes, std::size_t alignment) override;
    void do_deallocate(void* address, std::size_t bytes, std::size_t alignment) override;
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    Budget& m_budget;
    std::function<void()> m_release;
    std::size_t m_limit = 0;
    std::size_t m_ceiling = 0; ///< for what all accounts hold together
    std::string m_origin;
    std::atomic<std::size_t> m_held = 0;
    std::atomic<std::size_t> m_peak = 0;
};

/// Sets the budget that later pipelines share, on the host and on the GPU alike; 0 for half of what is free.
void setProcessMemoryBudget(std::size_t bytes);

} // namespace tracklens
