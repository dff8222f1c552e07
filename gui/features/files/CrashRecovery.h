#pragma once

#include "gui/features/files/FileActions.h"

#include <QDir>
#include <QLockFile>

namespace tracklens::gui {

/// Keeps a draft of a window's session while work is unsaved, and offers back the drafts of windows that died.
/// Each window has a draft and a lock of its own, so a draft whose lock can be taken has no living owner.
class CrashRecovery : public QObject {
public:
    /// The folder of the user's drafts.
    static QString usualFolder();

    CrashRecovery(Model& model, Shell& shell, FileActions& files, const QString& folder);
    /// An orderly end: the user has been asked about unsaved work, and the draft goes.
    ~CrashRecovery() override;

    /// Asks about each draft that was left behind, newest first, until one is restored or put off.
    void offerLostCuts();

private:
    void updateDraft();
    void restore(const QString& draft, const std::shared_ptr<QLockFile>& lock);

    Model& m_model;
    Shell& m_shell;
    FileActions& m_files;
    QDir m_folder;
    QString m_draft;
    std::shared_ptr<QLockFile> m_lock; ///< null while there is no draft
    bool m_hasWarned = false;
    Delay m_delay;
};

} // namespace tracklens::gui
