#include "gui/shell/MainWindow.h"

#include "gui/shell/Menus.h"

#include <QCloseEvent>
#include <QMimeData>
#include <QScreen>

namespace tracklens::gui {
namespace {

std::vector<std::filesystem::path> droppedPaths(const QMimeData& data) {
    std::vector<std::filesystem::path> paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths.push_back(toPath(url.toLocalFile()));
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(const CommonOptions& options) : ModelOwner{Model(options)} {
    setWindowIcon(QIcon(":/icons/tracklens.svg"));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setAnimated(false);
    addStandardActions(model(), m_shell);
    addFeatures(model(), m_shell);

    const auto showTitle = [this] {
        const auto& event = model().state.currentEvent();
        // Qt takes "[*]" for the place of the mark of unsaved work, unless it is doubled.
        setWindowTitle(event ? toQString(event->name).replace("[*]", "[*][*]") + " [*]— TrackLens" : "[*]TrackLens");
        setWindowModified(model().session.wouldLose().any());
    };
    connect(&model().state.events(), &EventState::changed, &m_shell, showTitle);
    keepUpdated(model().state.unsaved(), &UnsavedWork::changed, m_shell, showTitle);
    constexpr QSize frame(4, 40); // what a window manager may add
    resize(QSize(1680, 1000).boundedTo(screen()->availableSize() - frame));
    m_shell.panels().resetLayout();
    m_shell.panels().views().view(ViewKind::Space).setFocus();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(model().session.mayDiscard());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedPaths(*event->mimeData()).empty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->acceptProposedAction();
    // Later, since opening may ask a question, and the other program waits for the drop to end.
    QTimer::singleShot(0, this, [this, paths = droppedPaths(*event->mimeData())] { emit m_shell.filesDropped(paths); });
}

} // namespace tracklens::gui
