#pragma once

#include "engine/backend/Memory.h"
#include "engine/model/Event.h"
#include "engine/model/Stage.h"
#include "engine/reco/Workspace.h"

#include <map>
#include <optional>

namespace tracklens {

/// Owns the memory behind a Workspace. Arrays only grow, so a steady stream of events allocates nothing.
class Storage {
public:
    /// A budget of 0 is half of what is free.
    Storage(Memory& memory, std::size_t budget);

    Workspace& workspace() { return m_workspace; }
    std::size_t budget() const { return m_budget; }
    std::size_t peakBytes() const { return m_peakBytes; }

    /// Uploads the cuts, and the field map if it is another one.
    void setCuts(CutTables tables, const Field& field);

    /// Makes room for an event's hits. Throws BudgetExceeded.
    void prepare(const Event& event);

    /// Makes room for the first stage whose output did not fit, and returns it. Throws BudgetExceeded.
    std::optional<Stage> growAfter(const Summary& summary);

private:
    struct Allocation {
        Memory::Block block;
        std::size_t bytes = 0;
    };

    template <class T>
    void reallocate(T*& array, std::size_t count);
    template <class T>
    void upload(const T*& array, const T* values, std::size_t count);
    template <class Group>
    void resize(Group& group, std::size_t capacity);
    template <class Group>
    void allot(Group& group, std::size_t bytes, std::size_t maxItems, std::size_t expected);
    template <class Group>
    bool grow(Group& group, const Tally& tally, Stage stage);

    Memory& m_memory;
    std::size_t m_budget;
    Workspace m_workspace;
    std::map<const void*, Allocation> m_allocations; ///< by the address of the pointer that names each
    std::size_t m_allocationCount = 0;
    std::size_t m_bytes = 0;
    std::size_t m_peakBytes = 0;
    std::shared_ptr<const Detector> m_detector;
    std::shared_ptr<const std::vector<Module>> m_modules;
    std::shared_ptr<const FieldMap> m_fieldMap;
    const Vector3* m_fieldValues = nullptr;
};

} // namespace tracklens
