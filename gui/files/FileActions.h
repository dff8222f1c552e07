#pragma once

#include "gui/files/SessionFile.h"

class QMenu;

namespace tracklens {

class MainWindow;

/// What the File menu does. A failure is reported through AppState::failed, and changes nothing.
class FileActions {
public:
    explicit FileActions(MainWindow& window) : m_window(window) {}

    /// Events, a session or a preset, told apart by the extension. `eventName` chooses the event that is shown.
    void open(const std::vector<std::filesystem::path>& paths, const std::string& eventName = {});
    void chooseFiles();
    void chooseFolder();
    void choosePreset();
    void fillRecentMenu(QMenu& menu);

    /// Each is false if the user cancelled or the file could not be written.
    bool saveSession();
    bool saveSessionAs();
    bool savePresetAs();
    void chooseExport();
    void chooseScreenshot();

    /// The window's work as it is now. An event must be open.
    Session currentSession() const;
    /// Keeps the work as it is now for ownWork(), and has the application's state set it aside.
    void setWorkAside();
    /// The work that is set aside, if any; else currentSession().
    Session ownWork() const;
    /// Opens a session as unsaved work, and calls `whenShown` if that succeeds. If its events are gone, its cuts are
    /// put on the event that is open.
    void openDraft(const std::filesystem::path& file, const std::function<void()>& whenShown);

    /// Whether any of the parts is unsaved, and there is an event to save it with.
    bool wouldLose(WorkParts parts) const;
    /// Offers to save those of the parts that are unsaved; false if the user would rather keep them. Work that is set
    /// aside stays there.
    bool mayDiscard(WorkParts parts);

    /// With nobody to answer, a session whose event has moved is an error, and no recent file is remembered.
    void setInteractive(bool interactive) { m_interactive = interactive; }

    /// Empty if the user cancels.
    QString askForNewFile(const QString& title, const QString& suggestion, const QString& description);
    /// Reports what `action` throws, and is then false.
    bool attempt(const std::function<void()>& action);

private:
    struct Work {
        Session session;
        bool isEventTemporary = false;
    };

    Work currentWork() const;
    bool mayReplaceCuts();
    QString askForSessionFile(const std::string& eventName);
    void openSession(const std::filesystem::path& file, const std::string& eventName);
    /// What brings back a session's events, cuts, scene and layout.
    OpenRequest requestFor(const Session& session, const std::filesystem::path& file);
    bool locateInputs(Session& session);
    bool writeSession(const QString& file, Work work);
    void setSessionFile(const QString& file);
    void remember(const std::filesystem::path& path) const;

    MainWindow& m_window;
    QString m_sessionFile;
    std::vector<std::filesystem::path> m_sessionInputs; ///< those that were open when it was last read or written
    Work m_aside;
    bool m_interactive = true;
};

} // namespace tracklens
