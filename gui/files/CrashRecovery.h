#pragma once

#include <QDir>
#include <QLockFile>
#include <QTimer>

namespace tracklens {

class MainWindow;

/// Keeps a draft of a window's session while work is unsaved, and offers back the drafts of windows that died.
/// Each window has a draft and a lock of its own, so a draft whose lock can be taken has no living owner.
class CrashRecovery : public QObject {
public:
    /// The folder of the user's drafts.
    static QString usualFolder();

    CrashRecovery(MainWindow& window, const QString& folder);
    /// An orderly end: the user has been asked about unsaved work, and the draft goes.
    ~CrashRecovery() override;

    /// Asks about each draft that was left behind, newest first, until one is restored or put off.
    void offerLostCuts();

private:
    void updateDraft();
    void restore(const QString& draft, const std::shared_ptr<QLockFile>& lock);

    MainWindow& m_window;
    QDir m_folder;
    QString m_draft;
    std::shared_ptr<QLockFile> m_lock; ///< null while there is no draft
    bool m_hasWarned = false;
    QTimer m_delay;
};

} // namespace tracklens
