#pragma once

#include <vector>

namespace tracklens {

/// A CPU thread's working array, which keeps its contents and only grows.
template <class T>
class Scratch {
public:
    T* withRoomFor(std::size_t count) {
        if (count > m_values.size()) [[unlikely]]
            grow(count);
        return m_values.data();
    }

    const T* data() const { return m_values.data(); }

private:
    [[gnu::noinline]] void grow(std::size_t count) { m_values.resize(count + count / 2); }

    std::vector<T> m_values;
};

} // namespace tracklens
