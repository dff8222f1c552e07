#include "engine/backend/MemoryBudget.h"

#include "engine/model/Error.h"

#include <condition_variable>
#include <vector>

namespace tracklens {
namespace {

std::atomic<std::size_t> chosenBudget = 0;

/// Adds to `total` unless that would pass `limit`.
bool addWithin(std::atomic<std::size_t>& total, std::size_t bytes, std::size_t limit) {
    std::size_t seen = total;
    while (seen + bytes <= limit) {
        if (total.compare_exchange_weak(seen, seen + bytes))
            return true;
    }
    return false;
}

} // namespace

struct MemoryAccount::Budget {
    std::atomic<std::size_t> held = 0;
    std::condition_variable_any changed;
    std::mutex mutex; ///< guards all below
    FreeMemory free;
    std::vector<MemoryAccount*> accounts;
    int turns = 0;
    int waitingToBeAlone = 0;
    bool oneIsAlone = false;

    static Budget& of(Place place) {
        static auto* const budgets = new Budget[2]; // never destroyed, so pipelines may outlive main()
        return budgets[static_cast<int>(place)];
    }
};

MemoryAccount::MemoryAccount(Place place, const std::function<FreeMemory()>& measure, std::size_t limit,
                             std::function<void()> release)
    : m_budget(Budget::of(place)), m_release(std::move(release)) {
    const std::lock_guard lock(m_budget.mutex);
    if (m_budget.accounts.empty())
        m_budget.free = measure();
    const FreeMemory free = m_budget.free;
    const std::size_t chosen = chosenBudget;
    const std::size_t shared = chosen > 0 ? chosen : free.bytes / 2;
    const std::size_t wanted = limit > 0 ? limit : shared;
    m_limit = std::min(wanted, free.bytes);
    m_ceiling = std::min(std::max(wanted, shared), free.bytes);
    if (wanted > free.bytes || (limit == 0 && chosen == 0))
        m_origin =
            (wanted > free.bytes ? " (all that is free " : " (half of what is free ") + std::string(free.place) + ")";
    m_budget.accounts.push_back(this);
}

MemoryAccount::~MemoryAccount() {
    const std::lock_guard lock(m_budget.mutex);
    m_release();
    std::erase(m_budget.accounts, this);
}

std::string MemoryAccount::describeLimit() const {
    return "the memory budget of " + std::to_string(m_limit >> 20) + " MB" + m_origin;
}

void MemoryAccount::take(std::size_t bytes) {
    if (!addWithin(m_held, bytes, m_limit))
        throw OverBudget();
    if (!addWithin(m_budget.held, bytes, m_ceiling)) {
        m_held -= bytes;
        throw OverBudget();
    }
    const std::size_t held = m_held;
    for (std::size_t peak = m_peak; peak < held && !m_peak.compare_exchange_weak(peak, held);) {
    }
}

void MemoryAccount::giveBack(std::size_t bytes) {
    m_held -= bytes;
    m_budget.held -= bytes;
}

void* MemoryAccount::do_allocate(std::size_t bytes, std::size_t alignment) {
    take(bytes);
    try {
        return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    } catch (const std::bad_alloc&) {
        giveBack(bytes);
        throw;
    }
}

void MemoryAccount::do_deallocate(void* address, std::size_t bytes, std::size_t alignment) {
    std::pmr::new_delete_resource()->deallocate(address, bytes, alignment);
    giveBack(bytes);
}

MemoryAccount::Turn::Turn(MemoryAccount& account, bool alone, const std::stop_token& stop) : m_account(account) {
    Budget& budget = account.m_budget;
    std::unique_lock lock(budget.mutex);
    budget.waitingToBeAlone += alone;
    const bool admitted = budget.changed.wait(
        lock, stop, [&] { return alone ? budget.turns == 0 : !budget.oneIsAlone && budget.waitingToBeAlone == 0; });
    budget.waitingToBeAlone -= alone;
    if (!admitted) {
        budget.changed.notify_all();
        throw Cancelled();
    }
    ++budget.turns;
    budget.oneIsAlone = alone;
    if (alone) {
        for (const MemoryAccount* other : budget.accounts)
            other->m_release();
    }
}

MemoryAccount::Turn::~Turn() {
    Budget& budget = m_account.m_budget;
    const std::lock_guard lock(budget.mutex);
    budget.oneIsAlone = false;
    if (--budget.turns == 0)
        budget.changed.notify_all();
}

void setProcessMemoryBudget(std::size_t bytes) {
    chosenBudget = bytes;
}

} // namespace tracklens
