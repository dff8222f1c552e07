#include "gui/features/files/FileActions.h"

#include "engine/io/DetectorFile.h"
#include "engine/io/Samples.h"
#include "gui/features/files/CrashRecovery.h"
#include "gui/model/GeneratedFiles.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace tracklens::gui {
namespace {

constexpr auto recentKey = "recentFiles";
constexpr int mostRecent = 10;

QString lastFolder() {
    const QStringList recent = QSettings().value(recentKey).toStringList();
    return recent.isEmpty() ? QString() : QFileInfo(recent.front()).path();
}

ReadOptions overridden(ReadOptions stored, const ReadOptions& given) {
    const auto take = [&](auto member) {
        if (given.*member != ReadOptions().*member)
            stored.*member = given.*member;
    };
    take(&ReadOptions::detector);
    take(&ReadOptions::cmPerUnit);
    take(&ReadOptions::columns);
    take(&ReadOptions::collections);
    return stored;
}

} // namespace

void addFiles(Model& model, Shell& shell) {
    auto* files = new FileActions(model, shell);
    shell.launchSteps.emplace_back([&model, &shell, files](const LaunchOptions& options) {
        files->setInteractive(options.isInteractive());
        if (options.inputs.empty())
            model.state.open({{sampleFolder()}, options.event});
        else
            files->open(options.inputs, options.event);
        if (!options.isInteractive())
            return;
        auto* recovery = new CrashRecovery(model, shell, *files, CrashRecovery::usualFolder());
        recovery->setParent(files);
        QTimer::singleShot(0, recovery, &CrashRecovery::offerLostCuts);
    });
}

FileActions::FileActions(Model& model, Shell& shell)
    : QObject(&shell), m_model(model), m_state(model.state), m_shell(shell) {
    addOpening();
    addSaving();
    model.session.ask = [this](WorkParts unsaved) { return !m_interactive || askAbout(unsaved); };
    connect(&shell, &Shell::filesDropped, this, [this](const auto& paths) { open(paths); });
}

void FileActions::addOpening() {
    Actions& actions = m_shell.actions();
    QAction* files = actions.add({"open.files", Group::Open, "&Open…", QKeySequence::Open, "open"}, [this] {
        const QString kinds = "Events and sessions (*hits* *spacepoint* *measurements* *.root *.parquet *.zip *" +
                              toQString(sessionExtension) + ")";
        std::vector<std::filesystem::path> paths;
        for (const QString& file : QFileDialog::getOpenFileNames(&m_shell.window(), "Open events or a session",
                                                                 lastFolder(), kinds + ";;All files (*)"))
            paths.push_back(toPath(file));
        open(paths);
    });
    actions.addButton(Group::Open, files, Qt::ToolButtonTextBesideIcon);
    actions.add({"open.folder", Group::Open, "Open a &folder…", {"Ctrl+Shift+O"}}, [this] {
        const QString folder =
            QFileDialog::getExistingDirectory(&m_shell.window(), "Open a folder of events", lastFolder());
        if (!folder.isEmpty())
            open({toPath(folder)});
    });
    actions.add({"open.samples", Group::Open, "Open the sa&mples"},
                [this] { m_state.attempt([this] { open({sampleFolder()}); }); });
    actions.add({"open.phase2Sample", Group::Open, "Open the Phase-&2 sample"},
                [this] { m_state.attempt([this] { open({phase2SampleFolder()}); }); });
    QAction* collections =
        actions.add({"open.collections", Group::Open, "Choose the &hit collections…"}, [this] { chooseCollections(); });
    keepUpdated(m_state.events(), &EventState::changed, *this, [this, collections] {
        collections->setEnabled(m_state.currentEvent() && !m_state.currentEvent()->provenance.collections.empty());
    });
    QMenu* recent = actions.addMenu({"open.recent", Group::Open, "Open &recent"});
    recent->setObjectName("recent files");
    keepUpdated(*recent, &QMenu::aboutToShow, *this, [this, recent] {
        recent->clear();
        for (const QString& name : QSettings().value(recentKey).toStringList())
            recent->addAction(QString(name).replace("&", "&&"), this, [this, name] { open({toPath(name)}); });
        if (recent->isEmpty())
            recent->addAction("None yet")->setEnabled(false);
    });
}

void FileActions::addSaving() {
    Actions& actions = m_shell.actions();
    const auto add = [&](const ActionSpec& spec, const std::function<void()>& act) {
        QAction* action = m_shell.needingEvent(actions.add(spec, act));
        if (!spec.icon.isEmpty())
            actions.addButton(spec.group, action);
    };
    add({"session.save", Group::Save, "&Save the session", QKeySequence::Save, "save"}, [this] {
        m_state.run().finishOpening();
        // The session of another event is not replaced unasked.
        const bool isOther = !m_state.events().open().isOpenedByUser || m_state.events().inputs() != m_sessionInputs;
        if (m_sessionFile.isEmpty() || isOther)
            saveSessionAs();
        else
            writeSession(m_sessionFile, [this] { return m_model.session.capture(); });
    });
    add({"session.saveAs", Group::Save, "Save the session &as…", {"Ctrl+Shift+S"}}, [this] { saveSessionAs(); });
    add({"detector.save", Group::Presets, "Save the &detector…"}, [this] {
        const std::shared_ptr<const Detector> detector = m_state.currentEvent()->detector;
        const QString file =
            m_shell.askForNewFile("Save the detector", toQString(detector->name) + ".toml", "Detectors");
        if (!file.isEmpty() && m_state.attempt([&] { saveDetector(toPath(file), *detector); }))
            m_shell.announce("Saved " + file + "; edit it and pass it with --detector");
    });
    add({"export", Group::Export, "&Export…", {"Ctrl+E"}, "export"}, [this] { chooseExport(); });
    actions.add({"export.window", Group::Export, "Save a picture of the &window…"}, [this] {
        const QString file = m_shell.askForNewFile("Save a picture of the window", "tracklens.png", "PNG picture");
        if (!file.isEmpty() && m_state.attempt([&] { saveScreenshot(m_shell, toPath(file)); }))
            m_shell.announce("Saved " + file);
    });
}

void FileActions::open(const std::vector<std::filesystem::path>& paths, const std::string& eventName) {
    if (paths.empty())
        return;
    const std::filesystem::path& first = paths.front();
    if (paths.size() == 1 && hasExtension(first, sessionExtension)) {
        m_state.attempt([&] { openSession(first, eventName); });
    } else if (paths.size() == 1 && hasExtension(first, ".toml") && m_state.currentEvent()) {
        if (m_state.cuts().mayReplace())
            m_state.attempt([&] { m_state.cuts().usePreset(toQString(first.string())); });
    } else {
        m_state.open({.inputs = paths, .eventName = eventName, .whenShown = [this, first] {
                          m_sessionFile.clear();
                          remember(first);
                          compareWithOwnTracks();
                      }});
    }
}

/// A baseline that the user has pinned stays.
void FileActions::compareWithOwnTracks() {
    const EventState& events = m_state.events();
    const std::string& name = events.current()->provenance.ownTracks;
    const std::optional<Baseline>& before = m_model.analysis.baselineChoice();
    if (name.empty() || (before && !before->tracks))
        return;
    m_state.attempt([&] {
        const auto files = std::make_shared<TrackFiles>(events.sources()[events.index()].hits.path, events.sources(),
                                                        events.index(), events.reading().collections);
        m_model.analysis.setBaseline(Baseline{toQString(name), m_state.settings(), {}, files});
    });
}

void FileActions::chooseCollections() {
    const EventState& events = m_state.events();
    OpenRequest request{events.inputs(), events.sources()[events.index()].name, events.reading()};
    request.reading->collections = askForCollections(events.current()->provenance.collections, m_shell);
    request.whenShown = [this] { compareWithOwnTracks(); };
    if (!request.reading->collections.empty())
        m_state.open(request);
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

bool FileActions::locateInputs(Session& session) {
    std::filesystem::path newFolder; // inputs that moved together are asked for once
    for (std::filesystem::path& input : session.inputs) {
        if (std::filesystem::exists(input))
            continue;
        if (!newFolder.empty() && std::filesystem::exists(newFolder / input.filename())) {
            input = newFolder / input.filename();
            continue;
        }
        const std::string missing = "The session's event " + session.eventName + " is no longer at " + input.string();
        if (!m_interactive)
            throw Error(missing);
        QMessageBox question(QMessageBox::Question, "The event has moved", toQString(missing) + ".",
                             QMessageBox::Cancel, &m_shell.window());
        question.setTextFormat(Qt::PlainText);
        const auto* asFile = question.addButton("Find the file…", QMessageBox::AcceptRole);
        const auto* asFolder = question.addButton("Find the folder…", QMessageBox::AcceptRole);
        question.exec();
        const QString title = "Find " + toQString(session.eventName);
        const QString found =
            question.clickedButton() == asFile     ? QFileDialog::getOpenFileName(&m_shell.window(), title)
            : question.clickedButton() == asFolder ? QFileDialog::getExistingDirectory(&m_shell.window(), title)
                                                   : QString();
        if (found.isEmpty())
            return false;
        const std::filesystem::path inside = toPath(found) / input.filename();
        input = session.inputs.size() > 1 && std::filesystem::exists(inside) ? inside : toPath(found);
        newFolder = input.parent_path();
    }
    return true;
}

void FileActions::openSession(const std::filesystem::path& file, const std::string& eventName) {
    Session session = loadSession(file);
    if (!eventName.empty() && std::exchange(session.eventName, eventName) != eventName)
        session.selection.clear();
    if (!locateInputs(session))
        return;
    // The command line wins over the session that it opens.
    const CommonOptions options = m_state.currentEvent() ? CommonOptions() : m_state.takeOptions();
    session.reading = overridden(session.reading, options.reading);
    m_model.session.open(session, file.string(), [this, file, options] {
        setSessionFile(toQString(file.string()));
        remember(file);
        m_state.attempt([&] {
            CutState& cuts = m_state.cuts();
            cuts.change(withOptions(cuts.values(), options, *m_state.currentEvent()->detector),
                        "the command line's cuts");
        });
    });
}

void FileActions::openDraft(const std::filesystem::path& file, const std::function<void()>& whenShown) {
    m_state.attempt([&] {
        Session session = loadSession(file);
        session.unsaved = allWork;
        const auto isGone = [](const std::filesystem::path& input) { return !std::filesystem::exists(input); };
        QString gone;
        if (const EventState& open = m_state.events(); open.current() && std::ranges::any_of(session.inputs, isGone)) {
            gone = toQString(std::ranges::find_if(session.inputs, isGone)->string());
            session.inputs = open.inputs();
            session.eventName = open.sources()[open.index()].name;
            session.reading = open.reading();
            session.selection.clear();
        } else if (!locateInputs(session)) {
            return;
        }
        m_model.session.open(session, file.string(), [this, whenShown, gone] {
            m_sessionFile.clear();
            if (!gone.isEmpty()) {
                m_state.cuts().change(settled(m_state.cuts().values(), m_state.conditions().survey()),
                                      "these events' conditions");
                emit m_state.failed(
                    "The events of the unsaved work are no longer at " + gone +
                    ", so its cuts are now on the open events. A scan or a search is still of those that are gone.");
            }
            whenShown();
        });
    });
}

bool FileActions::writeSession(const QString& file, const std::function<Session()>& capture) {
    return !file.isEmpty() && m_state.attempt([&] {
        Session session = capture();
        if (session.loaded->events.isTemporary)
            session.inputs = {keepEventBeside(session.inputs.front(), toPath(file))};
        saveSession(toPath(file), session);
        if (!m_model.session.isSuspended())
            setSessionFile(file);
        m_state.unsaved().markSaved(allWork);
        remember(toPath(file));
        m_shell.announce("Saved " + file);
    });
}

void FileActions::setSessionFile(const QString& file) {
    m_sessionFile = file;
    m_sessionInputs = m_state.events().inputs();
}

bool FileActions::saveSessionAs() {
    m_state.run().finishOpening();
    return writeSession(askForSessionFile(m_state.currentEvent()->name), [this] { return m_model.session.capture(); });
}

QString FileActions::askForSessionFile(const std::string& eventName) {
    const QString name = toQString(eventName) + toQString(sessionExtension);
    return m_shell.askForNewFile("Save the session", m_sessionFile.isEmpty() ? name : m_sessionFile, "Sessions");
}

void FileActions::chooseExport() {
    std::optional<ExportRequest> request = askWhatToExport(m_model, m_shell);
    if (!request)
        return;
    const QString file =
        m_shell.askForNewFile("Export", toQString(request->file.string()), exportFormatOf(request->file).title);
    request->file = toPath(file);
    if (!file.isEmpty() && m_state.attempt([&] { exportFile(m_model, m_shell.panels(), *request); }))
        m_shell.announce("Exported " + file + (m_state.events().sources().size() > 1 ? ", of this event only" : ""));
}

bool FileActions::askAbout(WorkParts unsaved) {
    SessionState& session = m_model.session;
    const bool inLesson = session.isSuspended();
    const bool fitsPreset = unsaved == workParts({WorkPart::Cuts}) && !inLesson;
    QMessageBox question(QMessageBox::Question, "Unsaved work",
                         (inLesson ? "Not saved, from before the lesson: " : "Not saved: ") + workText(unsaved) + ".",
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_shell.window());
    question.button(QMessageBox::Save)->setText(fitsPreset ? "Save as a preset…" : "Save the session…");
    question.button(QMessageBox::Discard)->setText("Discard");
    if (const int answer = question.exec(); answer != QMessageBox::Save)
        return answer == QMessageBox::Discard;
    if (inLesson)
        return writeSession(askForSessionFile(session.ownWork().eventName), [&] { return session.ownWork(); });
    return fitsPreset ? m_shell.savePresetAs() : saveSessionAs();
}

} // namespace tracklens::gui
