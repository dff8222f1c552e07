#pragma once

#include "engine/io/InputFile.h"

#include <deque>
#include <memory>
#include <mutex>

namespace tracklens {

/// What was made from the last few files, for as long as they do not change. Any thread may use it.
template <class Value>
class FileCache {
public:
    explicit FileCache(std::size_t capacity = 8) : m_capacity(capacity) {}

    /// The value is made anew for another `context` or `part`.
    template <class Make>
    std::shared_ptr<const Value> get(const InputFile& file, const std::shared_ptr<const void>& context,
                                     const std::string& part, Make make) {
        std::error_code ignored;
        const Key key{file, std::filesystem::last_write_time(file.path, ignored), context, part};
        const std::lock_guard lock(m_mutex);
        for (const auto& [known, value] : m_entries) {
            if (known == key)
                return value;
        }
        m_entries.emplace_back(key, std::make_shared<const Value>(make()));
        if (m_entries.size() > m_capacity)
            m_entries.pop_front();
        return m_entries.back().second;
    }

private:
    using Key = std::tuple<InputFile, std::filesystem::file_time_type, std::shared_ptr<const void>, std::string>;

    std::size_t m_capacity;
    std::mutex m_mutex;
    std::deque<std::pair<Key, std::shared_ptr<const Value>>> m_entries;
};

} // namespace tracklens
