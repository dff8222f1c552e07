#pragma once

#include "gui/model/Cuts.h"

#include <QObject>

namespace tracklens::gui {

/// Some events, of which one is read.
struct OpenEvents {
    std::vector<std::filesystem::path> inputs = {};
    ReadOptions reading = {}; ///< without masks
    std::vector<EventSource> sources = {};
    std::shared_ptr<const EventReader> reader = {};
    int index = -1;
    std::shared_ptr<const Event> whole = {}; ///< with its truth, and without masks
    bool isOpenedByUser = true;              ///< else it was generated, or is a lesson's
    bool isTemporary = false;                ///< its files last only as long as the event
};

/// The open events, and the one that is shown.
class EventState : public QObject {
    Q_OBJECT

public:
    const OpenEvents& open() const { return m_open; }
    const std::vector<std::filesystem::path>& inputs() const { return m_open.inputs; }
    const ReadOptions& reading() const { return m_open.reading; }
    const std::vector<EventSource>& sources() const { return m_open.sources; }
    int index() const { return m_open.index; }
    const std::shared_ptr<const Event>& whole() const { return m_open.whole; }
    bool isTemporary() const { return m_open.isTemporary; }
    bool isTruthHidden() const { return m_isTruthHidden; }
    /// Under the masks, and without truth while that is hidden. Once set, it is never null again.
    const std::shared_ptr<const Event>& current() const { return m_current; }
    /// Reads any of sources() under the masks, from any thread.
    const std::shared_ptr<const EventReader>& reader() const { return m_open.reader; }

signals:
    /// For any of the above; only while there is an event.
    void changed();
    /// The event is of another sample. `carried` holds the settings of the last, if the cuts were taken along.
    void sampleChanged(const std::optional<Settings>& carried);

private:
    friend class AppState;

    void applyTruth();
    void applyMasks(const std::vector<Mask>& masks);

    OpenEvents m_open;
    std::shared_ptr<const Event> m_current;
    bool m_isTruthHidden = false;
};

/// Under whatever masks; false if either is null.
bool isSameEvent(const std::shared_ptr<const Event>& a, const std::shared_ptr<const Event>& b);

/// Lists the events of `inputs`, and chooses the one of that name, or else the first. None is read yet. Throws Error.
OpenEvents listEvents(const std::vector<std::filesystem::path>& inputs, const ReadOptions& reading,
                      const std::string& eventName);

} // namespace tracklens::gui
