#pragma once

#include "tests/soak/Hands.h"

#include <QDir>
#include <QMap>
#include <QPointer>
#include <QWidget>

class QFileDialog;

namespace tracklens::test {

/// Works a window at random. It knows no panel by name, so a new action or control is worked without being listed.
/// It answers every menu and dialog that opens, and names no file outside `folder`.
class RandomUser : public QObject {
public:
    /// Each step is written to `journal` before it is taken.
    RandomUser(quint32 seed, const QDir& folder, std::FILE* journal);

    void step(QWidget& window);
    /// One of those that are enabled, if any is.
    void triggerAction(const QList<QAction*>& actions);
    /// Presses every button and action that stops or pauses something.
    void stopEverything(QWidget& window);
    static bool isInDialog();

    /// How often each action and control was used; 0 for one that was enabled at some time, and never reached.
    const QMap<QString, int>& uses() const { return m_uses; }
    Hands& hands() { return m_hands; }

private:
    void workControl(QWidget& root);
    void watchDialogs();
    void answer(QFileDialog& dialog);
    QString fileToOpen(const QFileDialog& dialog);
    /// The least used of a few that are drawn, so that rare ones get their turn.
    template <class Object>
    Object* choose(const QList<Object*>& objects);
    void record(const QObject& object);

    Hands m_hands;
    QDir m_folder;
    std::FILE* m_journal;
    QMap<QString, int> m_uses;
    QPointer<QWidget> m_panel; ///< where the last control was; a user stays in one for a while
};

} // namespace tracklens::test
