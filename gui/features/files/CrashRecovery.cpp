#include "gui/features/files/CrashRecovery.h"

#include <QMessageBox>
#include <QPointer>
#include <QPushButton>
#include <QStandardPaths>
#include <QUuid>

namespace tracklens::gui {
namespace {

constexpr int draftDelayMilliseconds = 500;

/// Null if a running window holds the lock, or it cannot be made.
std::shared_ptr<QLockFile> lockOf(const QString& draft) {
    auto lock = std::make_shared<QLockFile>(draft + ".lock");
    lock->setStaleLockTime(0); // only the end of its process frees it, not its age
    return lock->tryLock() ? lock : nullptr;
}

QMessageBox::StandardButton askAbout(const QFileInfo& draft, QWidget& window) {
    QMessageBox question(QMessageBox::Question, "Restore the unsaved work?",
                         "TrackLens ended unexpectedly, with work that was not saved. It was last changed on " +
                             draft.lastModified().toString("yyyy-MM-dd 'at' HH:mm") + ".",
                         QMessageBox::Yes | QMessageBox::Discard | QMessageBox::Cancel, &window);
    question.button(QMessageBox::Yes)->setText("Restore");
    question.button(QMessageBox::Discard)->setText("Discard");
    question.button(QMessageBox::Cancel)->setText("Ask next time");
    question.setDefaultButton(QMessageBox::Yes);
    return static_cast<QMessageBox::StandardButton>(question.exec());
}

} // namespace

QString CrashRecovery::usualFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericStateLocation) + "/tracklens/recovery";
}

CrashRecovery::CrashRecovery(Model& model, Shell& shell, FileActions& files, const QString& folder)
    : m_model(model), m_shell(shell), m_files(files), m_folder(folder),
      m_draft(m_folder.filePath(QUuid::createUuid().toString(QUuid::Id128) + toQString(sessionExtension))),
      m_delay(model.state.tasks(), Need::Nothing, draftDelayMilliseconds, [this] { updateDraft(); }) {
    const auto updateSoon = [this] {
        if (!m_delay.isActive())
            m_delay.start();
    };
    connect(&model.state.unsaved(), &UnsavedWork::changed, this, updateSoon);
    connect(&model.state.events(), &EventState::changed, this, updateSoon);
}

CrashRecovery::~CrashRecovery() {
    QFile::remove(m_draft);
}

void CrashRecovery::updateDraft() {
    if (m_model.session.wouldLose().none()) {
        QFile::remove(m_draft);
        m_lock.reset();
        return;
    }
    try {
        if (!m_lock && m_folder.mkpath("."))
            m_lock = lockOf(m_draft);
        if (!m_lock)
            throw Error("cannot write in " + m_folder.path().toStdString());
        saveSession(toPath(m_draft), m_model.session.ownWork());
    } catch (const Error& error) {
        if (!std::exchange(m_hasWarned, true))
            emit m_model.state.failed("Unsaved work would not survive a crash: " + toQString(error.what()));
    }
}

void CrashRecovery::offerLostCuts() {
    for (const QFileInfo& draft :
         m_folder.entryInfoList({"*" + toQString(sessionExtension)}, QDir::Files, QDir::Time)) {
        // The lock is held while the user thinks, so that no other window asks about the same draft.
        const std::shared_ptr<QLockFile> lock = lockOf(draft.filePath());
        if (!lock || !QFile::exists(draft.filePath()))
            continue;
        const QMessageBox::StandardButton answer = askAbout(draft, m_shell.window());
        if (answer == QMessageBox::Yes)
            restore(draft.filePath(), lock);
        if (answer != QMessageBox::Discard)
            return;
        QFile::remove(draft.filePath());
    }
}

void CrashRecovery::restore(const QString& draft, const std::shared_ptr<QLockFile>& lock) {
    m_files.openDraft(toPath(draft), [self = QPointer(this), draft, lock] {
        if (!self)
            return;
        self->updateDraft();
        if (QFile::exists(self->m_draft) || self->m_model.session.wouldLose().none())
            QFile::remove(draft);
        self->m_shell.announce("The unsaved work is back");
    });
}

} // namespace tracklens::gui
