#pragma once

#include "render/Selection.h"

#include <QObject>

namespace tracklens::gui {

/// What is selected in the snapshot. Its anchors let it follow its hits from one result to the next.
class SelectionState : public QObject {
    Q_OBJECT

public:
    explicit SelectionState(const Snapshot& snapshot) : m_snapshot(snapshot) {
        connect(this, &SelectionState::chosen, this, &SelectionState::changed);
    }

    const Selection& current() const { return m_selection; }
    const std::vector<ObjectRef>& objects() const { return m_selection.objects; }
    const std::vector<Anchor>& anchors() const { return m_anchors; }

    void set(const std::vector<ObjectRef>& objects) {
        m_selection = {objects, {}};
        m_anchors.clear();
        for (const ObjectRef& object : m_selection.objects)
            m_anchors.push_back(anchorOf(m_snapshot, object));
        emit chosen();
    }

    void setAnchors(std::vector<Anchor> anchors) {
        resolve(std::move(anchors));
        emit chosen();
    }

    void toggle(ObjectRef object) {
        std::vector<ObjectRef> toggled = objects();
        if (std::erase(toggled, object) == 0)
            toggled.push_back(object);
        set(toggled);
    }

signals:
    void changed();
    /// Only for a new choice, and not when it follows a new snapshot.
    void chosen();

private:
    friend class RunState;

    void resolve(std::vector<Anchor> anchors) {
        m_anchors = std::move(anchors);
        m_selection = follow(m_snapshot, m_anchors);
    }

    const Snapshot& m_snapshot;
    std::vector<Anchor> m_anchors;
    Selection m_selection;
};

} // namespace tracklens::gui
