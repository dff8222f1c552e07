#pragma once

#include <QObject>

#include <array>
#include <bitset>
#include <functional>
#include <memory>
#include <optional>

namespace tracklens::gui {

/// What a user can lose. A session keeps all of it.
enum class WorkPart : std::uint8_t { Cuts, BeamSpot, Field, Masks, TruthSelection, Baseline, Scan, Search };
inline constexpr std::size_t workPartCount = 8;
using WorkParts = std::bitset<workPartCount>;

WorkParts workParts(std::initializer_list<WorkPart> parts);
inline constexpr WorkParts allWork{~0ULL};

/// Such as "the cuts, the beam spot and the scan".
QString workText(WorkParts parts);

template <class Value>
std::optional<Value> valueIf(bool condition, const Value& value) {
    return condition ? std::optional(value) : std::nullopt;
}

/// Knows which parts of the work differ from what was last saved or opened.
class UnsavedWork : public QObject {
    Q_OBJECT

public:
    /// `value` returns a std::optional, which is empty while the part holds nothing that could be lost. The part's
    /// owner emits changed() when that value may have changed.
    template <class Getter>
    void watch(WorkPart part, Getter value) {
        const auto saved = std::make_shared<decltype(value())>();
        m_watches[static_cast<std::size_t>(part)] = {
            [value, saved] {
                const auto now = value();
                return now && now != *saved;
            },
            [value, saved](bool isSaved) { *saved = isSaved ? value() : std::nullopt; }};
    }

    WorkParts parts() const;
    void markSaved(WorkParts parts) { mark(parts, true); }
    void markUnsaved(WorkParts parts) { mark(parts, false); }

signals:
    void changed();

private:
    struct Watch {
        std::function<bool()> isUnsaved = [] { return false; };
        std::function<void(bool)> mark = [](bool) {};
    };

    void mark(WorkParts parts, bool isSaved);

    std::array<Watch, workPartCount> m_watches;
};

} // namespace tracklens::gui
