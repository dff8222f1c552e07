#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace tracklens {

/// Passes on the texts of numbered sections in their order, each as soon as those before it are complete. Any thread
/// may call it.
class OrderedOutput {
public:
    using Write = std::function<void(const std::string&)>;

    void add(std::size_t section, std::string text, const Write& write) {
        const std::lock_guard lock(m_mutex);
        m_sections[section].texts.push_back(std::move(text));
        flush(write);
    }

    void complete(std::size_t section, const Write& write) {
        const std::lock_guard lock(m_mutex);
        if (section >= m_next)
            m_sections[section].isComplete = true;
        flush(write);
    }

private:
    struct Section {
        std::vector<std::string> texts;
        bool isComplete = false;
    };

    void flush(const Write& write) {
        for (;; m_sections.erase(m_next++)) {
            Section& section = m_sections[m_next];
            for (const std::string& text : section.texts)
                write(text);
            section.texts.clear();
            if (!section.isComplete)
                return;
        }
    }

    std::mutex m_mutex;
    std::size_t m_next = 0;
    std::map<std::size_t, Section> m_sections;
};

} // namespace tracklens
