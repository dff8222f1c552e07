#pragma once

#include "gui/files/FileActions.h"
#include "gui/state/SceneState.h"

#include <QMainWindow>

class QLabel;
class QTabWidget;

namespace tracklens {

class Analysis;
class CutsPanel;
class InspectorPanel;
class ScenePanel;
class TablePanel;
class TrialPanel;
class ViewArea;
struct TableSpec;

/// Assembles the panels around one AppState. Further panels hook in through the accessors below.
class MainWindow : public QMainWindow {
public:
    explicit MainWindow(const CommonOptions& options = {});
    ~MainWindow() override;

    AppState& state() { return m_state; }
    SceneState& scene() { return m_scene; }
    FileActions& files() { return m_files; }
    Analysis& analysis() const { return *m_analysis; }
    ViewArea& views() const { return *m_views; }
    CutsPanel& cuts() const { return *m_cuts; }
    ScenePanel& scenePanel() const { return *m_scenePanel; }
    InspectorPanel& inspector() const { return *m_inspector; }
    QToolBar& toolBar() const { return *m_toolBar; }
    /// Below the views. A tab's widget needs an object name, by which sessions remember it.
    QTabWidget& tabs() const { return *m_tabs; }

    /// As a tab, at the end unless a position is given. It can be exported like the others.
    TablePanel* addTable(const TableSpec& spec, int position = -1);
    const std::vector<TablePanel*>& tables() const { return m_tables; }
    /// On the left of the status bar.
    void addStatusWidget(QWidget* widget);
    /// Says for a few seconds that something was done.
    void announce(const QString& text);

    void setDarkTheme(bool dark);
    QJsonObject saveLayout() const;
    void restoreLayout(const QJsonObject& layout);
    /// As Session::trials. Restoring stops a scan or a search that runs.
    QJsonObject saveTrials() const;
    void restoreTrials(const QJsonObject& trials);
    void resetLayout();
    /// Gives the docks the width that suits the font.
    void fitDocks();

    /// Whether no work is under way and the views show the latest result.
    bool isSettled() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QDockWidget* addDock(const QString& title, const QString& subtitle, QWidget* content, Qt::DockWidgetArea area,
                         QWidget* button = nullptr);
    void showTitle();

    AppState m_state;
    SceneState m_scene;
    FileActions m_files;
    ViewArea* m_views;
    QTabWidget* m_tabs;
    QToolBar* m_toolBar;
    ScenePanel* m_scenePanel;
    InspectorPanel* m_inspector;
    CutsPanel* m_cuts = nullptr;
    QLabel* m_announcement;
    QTimer m_announcementTimer;
    std::vector<TablePanel*> m_tables;
    std::vector<TrialPanel*> m_trialPanels;
    std::unique_ptr<Analysis> m_analysis;
};

} // namespace tracklens
