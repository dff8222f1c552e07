#pragma once

#include "engine/backend/Memory.h"
#include "engine/backend/MemoryBudget.h"
#include "engine/model/Event.h"
#include "engine/model/Stage.h"
#include "engine/reco/Workspace.h"

#include <map>
#include <optional>

namespace tracklens {

/// Owns the memory behind a Workspace. Arrays only grow, so a steady stream of events allocates nothing.
class Storage {
public:
    /// All that it allocates is charged to `account`, whose limit it divides among the stages.
    Storage(Memory& memory, MemoryAccount& account);

    Workspace& workspace() { return m_workspace; }

    /// Uploads the cuts, and the field map if it is another one.
    void setCuts(CutTables tables, const Field& field);

    /// Makes room for an event's hits, and on each track for this many that the fishbone adds. Throws BudgetExceeded.
    void prepare(const Event& event, Index twinHits = 2);

    /// Makes room for the first stage whose output did not fit, and returns it. Throws BudgetExceeded.
    std::optional<Stage> growAfter(const Summary& summary);

private:
    struct Allocation {
        Memory::Block charge; ///< gives the bytes back to the account
        Memory::Block block;
        std::size_t bytes = 0;
    };

    template <class T>
    void reallocate(T*& array, std::size_t count);
    template <class T>
    void upload(const T*& array, const T* values, std::size_t count);
    void resize(ArrayGroup& group, Per item, std::size_t capacity);
    void allot(ArrayGroup& group, Per item, Stage stage, std::size_t maxItems, std::size_t expected);
    bool grow(ArrayGroup& group, Per item, Stage stage, const Tally& tally);

    Memory& m_memory;
    MemoryAccount& m_account;
    Workspace m_workspace;
    std::map<const void*, Allocation> m_allocations; ///< by the address of the pointer that names each
    std::size_t m_allocationCount = 0;
    std::shared_ptr<const Detector> m_detector;
    Index m_longestPath = 0;
    std::shared_ptr<const std::vector<Module>> m_modules;
    std::shared_ptr<const FieldMap> m_fieldMap;
    const Vector3* m_fieldValues = nullptr;
    const std::byte* m_tables = nullptr;
};

/// What makes a stage need less memory, such as "Tighten phiCuts, z0Cut or ptCut".
std::string_view adviceFor(Stage stage);

} // namespace tracklens
