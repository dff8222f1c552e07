#pragma once

#include <map>
#include <memory>
#include <memory_resource>
#include <vector>

namespace tracklens {

/// The working arrays of one of a CPU back end's threads, which last from chunk to chunk and from run to run.
class ScratchSpace {
public:
    explicit ScratchSpace(std::pmr::memory_resource* memory) : m_memory(memory) {}

    /// Set while this thread works on chunks.
    static inline constinit thread_local ScratchSpace* current = nullptr;

    std::pmr::memory_resource* memory() const { return m_memory; }

    /// This space's one object of type `Lists`, which holds a step's Scratch arrays.
    template <class Lists>
    [[gnu::noinline]] Lists& get() {
        static constinit char key = 0;
        std::shared_ptr<void>& lists = m_lists[&key];
        if (!lists)
            lists = std::make_shared<Lists>();
        return *static_cast<Lists*>(lists.get());
    }

private:
    std::pmr::memory_resource* m_memory;
    std::map<const char*, std::shared_ptr<void>> m_lists;
};

/// A working array, which keeps its contents and only grows. By default it takes the current space's memory.
template <class T>
class Scratch {
public:
    Scratch() : Scratch(ScratchSpace::current ? ScratchSpace::current->memory() : std::pmr::get_default_resource()) {}
    explicit Scratch(std::pmr::memory_resource* memory) : m_values(memory) {}

    T* withRoomFor(std::size_t count) {
        if (count > m_values.size()) [[unlikely]]
            grow(count);
        return m_values.data();
    }

    const T* data() const { return m_values.data(); }

private:
    [[gnu::noinline]] void grow(std::size_t count) {
        m_values.reserve(count + count / 2); // resize() alone may double it
        m_values.resize(count + count / 2);
    }

    std::pmr::vector<T> m_values;
};

} // namespace tracklens
