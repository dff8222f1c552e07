#pragma once

#include "gui/shell/Actions.h"
#include "gui/shell/Launch.h"
#include "gui/shell/Panels.h"

namespace tracklens::gui {

/// What a feature can ask of the window. A feature's objects are its children, and go before the model does.
class Shell : public QObject {
    Q_OBJECT

public:
    Shell(Model& model, QMainWindow& window);
    ~Shell() override;

    /// The parent for dialogs.
    QWidget& window() const { return m_window; }
    Actions& actions() { return m_actions; }
    Panels& panels() { return m_panels; }
    /// Enables the action only while there is an event.
    QAction* needingEvent(QAction* action);

    /// Says for a few seconds that something was done.
    void announce(const QString& text);
    /// Empty if the user cancels.
    QString askForNewFile(const QString& title, const QString& suggestion, const QString& description);
    /// False if the user cancels, or the file cannot be written.
    bool savePresetAs();

    void setDarkTheme(bool dark);
    /// For a projector. The type is that of the whole application.
    void setLargeType(bool large);

    /// Each gives rich text for below the title of the inspector's page; it may be empty.
    std::vector<std::function<QString()>> inspectorTexts;
    /// Each is called once the window has its size, to act on the options that concern it. It may throw Error.
    std::vector<std::function<void(const LaunchOptions&)>> launchSteps;
    /// Without a window, each is called once the event is reconstructed, to write files. It may throw Error.
    std::vector<std::function<void(const LaunchOptions&)>> outputSteps;

signals:
    /// Anyone may emit these.
    void inspectorTextChanged();
    void linkFollowed(const QUrl& url); ///< one that neither selects nor shows a cut
    void cutSearchWanted(const QString& text);
    /// A histogram below a cut's slider has this axis, or there is none any more.
    void cutAxisChanged(const ParameterSpec* spec, const std::optional<ParameterRange>& axis);
    void filesDropped(const std::vector<std::filesystem::path>& paths);

private:
    Model& m_model;
    QMainWindow& m_window;
    Actions m_actions;
    Panels m_panels;
    QLabel* m_announcement;
    QTimer m_announcementTimer;
    std::optional<QFont> m_usualFont; ///< while the type is large
};

/// Calls `update` now, and whenever the signal comes.
template <class Sender, class Signal>
void keepUpdated(const Sender& sender, Signal signal, const QObject& context, const std::function<void()>& update) {
    QObject::connect(&sender, signal, &context, update);
    update();
}

/// Calls the entry point of each feature that features/Features.cmake lists.
void addFeatures(Model& model, Shell& shell);

} // namespace tracklens::gui
