#pragma once

#include "gui/shell/Export.h"

namespace tracklens::gui {

/// What the File menu does. A failure is reported through AppState::failed, and changes nothing.
class FileActions : public QObject {
public:
    FileActions(Model& model, Shell& shell);

    /// Events, a session or a preset, told apart by the extension. `eventName` chooses the event that is shown.
    void open(const std::vector<std::filesystem::path>& paths, const std::string& eventName = {});
    /// Opens a session as unsaved work, and calls `whenShown` if that succeeds. If its events are gone, its cuts are
    /// put on the event that is open.
    void openDraft(const std::filesystem::path& file, const std::function<void()>& whenShown);

    /// With nobody to answer, a session whose event has moved is an error, and no recent file is remembered.
    void setInteractive(bool interactive) { m_interactive = interactive; }

private:
    void addOpening();
    void addSaving();
    void chooseExport();
    void chooseCollections();
    void compareWithOwnTracks();
    bool askAbout(WorkParts unsaved);
    void openSession(const std::filesystem::path& file, const std::string& eventName);
    bool locateInputs(Session& session);
    QString askForSessionFile(const std::string& eventName);
    /// Each is false if the user cancelled or the file could not be written.
    bool saveSessionAs();
    bool writeSession(const QString& file, const std::function<Session()>& capture);
    void setSessionFile(const QString& file);
    void remember(const std::filesystem::path& path) const;

    Model& m_model;
    AppState& m_state;
    Shell& m_shell;
    QString m_sessionFile;
    std::vector<std::filesystem::path> m_sessionInputs; ///< those that were open when it was last read or written
    bool m_interactive = true;
};

/// Asks what to export; the request's file is a suggested name. Nothing if the user cancels.
std::optional<ExportRequest> askWhatToExport(Model& model, Shell& shell);

/// Asks which of the hit collections to read. None if the user cancels.
std::vector<std::string> askForCollections(std::vector<HitCollection> offered, Shell& shell);

} // namespace tracklens::gui
