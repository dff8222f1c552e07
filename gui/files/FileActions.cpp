#include "gui/files/FileActions.h"

#include "engine/io/DetectorFile.h"
#include "gui/MainWindow.h"
#include "gui/Text.h"
#include "gui/files/Dialogs.h"
#include "gui/generator/GeneratedFiles.h"
#include "gui/views/ViewArea.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace tracklens {
namespace {

constexpr auto recentKey = "recentFiles";
constexpr int mostRecent = 10;

QString lastFolder() {
    const QStringList recent = QSettings().value(recentKey).toStringList();
    return recent.isEmpty() ? QString() : QFileInfo(recent.front()).path();
}

} // namespace

bool FileActions::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        emit m_window.state().failed(toQString(error.what()));
        return false;
    }
}

void FileActions::open(const std::vector<std::filesystem::path>& paths, const std::string& eventName) {
    if (paths.empty())
        return;
    const std::filesystem::path& first = paths.front();
    if (paths.size() == 1 && hasExtension(first, sessionExtension)) {
        attempt([&] { openSession(first, eventName); });
    } else if (paths.size() == 1 && hasExtension(first, ".toml") && m_window.state().currentEvent()) {
        if (mayReplaceCuts())
            attempt([&] { m_window.state().usePreset(toQString(first.string())); });
    } else {
        m_window.state().open({.inputs = paths, .eventName = eventName, .whenShown = [this, first] {
                                   m_sessionFile.clear();
                                   remember(first);
                               }});
    }
}

void FileActions::chooseFiles() {
    std::vector<std::filesystem::path> paths;
    for (const QString& file : QFileDialog::getOpenFileNames(&m_window, "Open events or a session", lastFolder(),
                                                             "Events and sessions (*hits* *spacepoint* *.zip *" +
                                                                 toQString(sessionExtension) + ");;All files (*)"))
        paths.push_back(toPath(file));
    open(paths);
}

void FileActions::chooseFolder() {
    const QString folder = QFileDialog::getExistingDirectory(&m_window, "Open a folder of events", lastFolder());
    if (!folder.isEmpty())
        open({toPath(folder)});
}

void FileActions::choosePreset() {
    const QString file =
        QFileDialog::getOpenFileName(&m_window, "Load a preset", {}, "Presets (*.toml);;All files (*)");
    if (!file.isEmpty() && mayReplaceCuts())
        attempt([&] { m_window.state().usePreset(file); });
}

void FileActions::remember(const std::filesystem::path& path) const {
    if (!m_interactive)
        return;
    const QString name = QFileInfo(toQString(path.string())).absoluteFilePath();
    QStringList recent = QSettings().value(recentKey).toStringList();
    recent.removeAll(name);
    recent.prepend(name);
    QSettings().setValue(recentKey, recent.mid(0, mostRecent));
}

void FileActions::fillRecentMenu(QMenu& menu) {
    menu.clear();
    for (const QString& name : QSettings().value(recentKey).toStringList())
        menu.addAction(QString(name).replace("&", "&&"), &menu, [this, name] { open({toPath(name)}); });
    if (menu.isEmpty())
        menu.addAction("None yet")->setEnabled(false);
}

bool FileActions::locateInputs(Session& session) {
    for (std::filesystem::path& input : session.inputs) {
        if (std::filesystem::exists(input))
            continue;
        const std::string missing = "The session's event " + session.eventName + " is no longer at " + input.string();
        if (!m_interactive)
            throw Error(missing);
        QMessageBox question(QMessageBox::Question, "The event has moved", toQString(missing) + ".",
                             QMessageBox::Cancel, &m_window);
        question.setTextFormat(Qt::PlainText);
        const auto* asFile = question.addButton("Find the file…", QMessageBox::AcceptRole);
        const auto* asFolder = question.addButton("Find the folder…", QMessageBox::AcceptRole);
        question.exec();
        const QString title = "Find " + toQString(session.eventName);
        const QString found = question.clickedButton() == asFile ? QFileDialog::getOpenFileName(&m_window, title)
                              : question.clickedButton() == asFolder
                                  ? QFileDialog::getExistingDirectory(&m_window, title)
                                  : QString();
        if (found.isEmpty())
            return false;
        session.inputs = {toPath(found)};
        break;
    }
    return true;
}

OpenRequest FileActions::requestFor(const Session& session, const std::filesystem::path& file) {
    const auto cuts = [file, stored = session.cuts](const Event& event) {
        try {
            return restoreCuts(stored, *event.detector);
        } catch (const Error& error) {
            throw Error(file.string() + ": " + error.what());
        }
    };
    const auto restore = [this, session] {
        m_window.scene().setOptions(session.scene);
        m_window.views().setOwnFraming({session.shownViews, session.cameras});
        m_window.restoreLayout(session.layout);
        m_window.restoreTrials(session.trials);
        m_window.state().selectAnchors(session.selection);
    };
    return {session.inputs, session.eventName, session.reading, cuts, restore};
}

void FileActions::openSession(const std::filesystem::path& file, const std::string& eventName) {
    Session session = loadSession(file);
    if (!eventName.empty() && std::exchange(session.eventName, eventName) != eventName)
        session.selection.clear();
    if (!locateInputs(session))
        return;
    OpenRequest request = requestFor(session, file);
    request.whenShown = [this, file, restore = request.whenShown] {
        restore();
        m_window.state().unsaved().markSaved(allWork);
        setSessionFile(toQString(file.string()));
        remember(file);
    };
    m_window.state().open(request);
}

void FileActions::openDraft(const std::filesystem::path& file, const std::function<void()>& whenShown) {
    attempt([&] {
        AppState& state = m_window.state();
        Session session = loadSession(file);
        const auto isGone = [](const std::filesystem::path& input) { return !std::filesystem::exists(input); };
        if (state.currentEvent() && std::ranges::any_of(session.inputs, isGone)) {
            session.inputs = state.inputs();
            session.eventName = state.sources()[state.eventIndex()].name;
            session.reading = state.options().reading;
            session.selection.clear();
        } else if (!locateInputs(session)) {
            return;
        }
        // It opens with its preset's values, and its own follow as a change that can be undone.
        const auto own = std::make_shared<Settings>();
        OpenRequest request = requestFor(session, file);
        request.cuts = [own, restore = request.cuts](const Event& event) {
            Cuts cuts = restore(event);
            *own = cuts.settings;
            cuts.settings.parameters = cuts.preset;
            return cuts;
        };
        request.whenShown = [this, own, whenShown, restore = request.whenShown] {
            m_window.state().changeSettings(*own, "restored cuts");
            restore();
            m_window.state().unsaved().markUnsaved(allWork);
            m_sessionFile.clear();
            whenShown();
        };
        state.open(request);
    });
}

QString FileActions::askForNewFile(const QString& title, const QString& suggestion, const QString& description) {
    const QString suffix = QFileInfo(suggestion).suffix();
    QFileDialog dialog(&m_window, title, {}, description + " (*." + suffix + ")");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    dialog.selectFile(suggestion);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

Session FileActions::currentSession() const {
    AppState& state = m_window.state();
    const ViewArea::Framing framing = m_window.views().ownFraming();
    Session session{state.inputs(),
                    state.sources()[state.eventIndex()].name,
                    state.options().reading,
                    storeCuts(state.cuts()),
                    m_window.scene().options(),
                    framing.cameras,
                    framing.views,
                    state.snapshot().event == state.currentEvent() ? state.anchors() : std::vector<Anchor>(),
                    m_window.saveLayout(),
                    m_window.saveTrials()};
    if (state.isEventTemporary() || state.isWorkAside())
        session.reading = {}; // the options are those of the user's own files
    return session;
}

FileActions::Work FileActions::currentWork() const {
    return {currentSession(), m_window.state().isEventTemporary()};
}

void FileActions::setWorkAside() {
    AppState& state = m_window.state();
    m_aside = state.currentEvent() ? currentWork() : Work();
    state.setWorkAside();
}

Session FileActions::ownWork() const {
    return m_window.state().isWorkAside() ? m_aside.session : currentSession();
}

bool FileActions::writeSession(const QString& file, Work work) {
    return !file.isEmpty() && attempt([&] {
        if (work.isEventTemporary)
            work.session.inputs = {keepEventBeside(work.session.inputs.front(), toPath(file))};
        tracklens::saveSession(toPath(file), work.session);
        if (!m_window.state().isWorkAside())
            setSessionFile(file);
        m_window.state().unsaved().markSaved(allWork);
        remember(toPath(file));
        m_window.announce("Saved " + file);
    });
}

void FileActions::setSessionFile(const QString& file) {
    m_sessionFile = file;
    m_sessionInputs = m_window.state().inputs();
}

bool FileActions::saveSession() {
    // The session of another event is not replaced unasked.
    const AppState& state = m_window.state();
    const bool isOther = state.isEventTemporary() || state.isWorkAside() || state.inputs() != m_sessionInputs;
    return m_sessionFile.isEmpty() || isOther ? saveSessionAs() : writeSession(m_sessionFile, currentWork());
}

bool FileActions::saveSessionAs() {
    // The work is taken after the question, since a search goes on meanwhile.
    const QString file = askForSessionFile(m_window.state().currentEvent()->name);
    return writeSession(file, currentWork());
}

QString FileActions::askForSessionFile(const std::string& eventName) {
    const QString name = toQString(eventName) + toQString(sessionExtension);
    return askForNewFile("Save the session", m_sessionFile.isEmpty() ? name : m_sessionFile, "Sessions");
}

bool FileActions::savePresetAs() {
    const QString& current = m_window.state().cuts().presetName;
    const QString file = askForNewFile("Save the cuts as a preset",
                                       hasExtension(toPath(current), ".toml") ? current : "cuts.toml", "Presets");
    return !file.isEmpty() && attempt([&] {
        m_window.state().savePresetAs(file);
        m_window.announce("Saved " + file);
    });
}

void FileActions::chooseExport() {
    std::optional<ExportRequest> request = askWhatToExport(m_window);
    if (!request)
        return;
    const QString file =
        askForNewFile("Export", toQString(request->file.string()), exportFormatOf(request->file).title);
    request->file = toPath(file);
    if (!file.isEmpty() && attempt([&] { exportFile(m_window, *request); }))
        m_window.announce("Exported " + file + (m_window.state().sources().size() > 1 ? ", of this event only" : ""));
}

void FileActions::chooseScreenshot() {
    const QString file = askForNewFile("Save a picture of the window", "tracklens.png", "PNG picture");
    if (!file.isEmpty() && attempt([&] { saveScreenshot(m_window, toPath(file)); }))
        m_window.announce("Saved " + file);
}

bool FileActions::mayReplaceCuts() {
    return m_window.state().isWorkAside() || mayDiscard(workParts({WorkPart::Cuts}));
}

bool FileActions::wouldLose(WorkParts parts) const {
    AppState& state = m_window.state();
    const bool hasEvent = state.isWorkAside() ? !m_aside.session.inputs.empty() : state.currentEvent() != nullptr;
    return hasEvent && (parts & state.unsaved().parts()).any();
}

bool FileActions::mayDiscard(WorkParts parts) {
    if (!m_interactive || !wouldLose(parts))
        return true;
    parts &= m_window.state().unsaved().parts();
    const bool isAside = m_window.state().isWorkAside();
    const bool fitsPreset = parts == workParts({WorkPart::Cuts}) && !isAside;
    QMessageBox question(QMessageBox::Question, "Unsaved work",
                         (isAside ? "Not saved, from before the lesson: " : "Not saved: ") + workText(parts) + ".",
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_window);
    question.button(QMessageBox::Save)->setText(fitsPreset ? "Save as a preset…" : "Save the session…");
    question.button(QMessageBox::Discard)->setText("Discard");
    if (const int answer = question.exec(); answer != QMessageBox::Save)
        return answer == QMessageBox::Discard;
    if (isAside)
        return writeSession(askForSessionFile(m_aside.session.eventName), m_aside);
    return fitsPreset ? savePresetAs() : saveSessionAs();
}

void chooseDetectorFile(MainWindow& window) {
    const std::shared_ptr<const Detector> detector = window.state().currentEvent()->detector;
    FileActions& files = window.files();
    const QString file = files.askForNewFile("Save the detector", toQString(detector->name) + ".toml", "Detectors");
    if (!file.isEmpty() && files.attempt([&] { saveDetector(toPath(file), *detector); }))
        window.announce("Saved " + file + "; edit it and pass it with --detector");
}

} // namespace tracklens
