#include "engine/reco/CudaReport.h"
#include "gui/shell/Menus.h"

#include <QApplication>
#include <QMessageBox>

namespace tracklens::gui {
namespace {

QString row(const QString& subject, const QString& text) {
    return "<tr><td><b>" + subject + "</b>&nbsp;&nbsp;</td><td>" + text.toHtmlEscaped() + "</td></tr>";
}

QString describeOpenGlOf(ViewArea& views) {
    if (!views.renderer().device().isEmpty())
        return "Usable: " + views.renderer().device();
    const Frame frame = views.renderer().drawAndWait(views.view(ViewKind::Space).frameRequest({16, 16}, 1));
    return frame.error.isEmpty() ? "Usable" : "Not usable: " + frame.error;
}

} // namespace

void showAboutBox(const AppState& state, Shell& shell) {
    const CudaReport cuda = examineCuda();
    QString rows = row("CUDA", (cuda.usable ? "Usable: " : "Not usable: ") + toQString(cuda.verdict));
    for (const std::string& fact : cuda.facts)
        rows += row({}, toQString(fact));
    if (const BackendInfo& backend = state.run().backend(); !backend.name.empty())
        rows += row("In use", toQString(backend.name).toUpper() + ", " + toQString(backend.device));
    rows += row("OpenGL", describeOpenGlOf(shell.panels().views()));
    rows += row("Qt", qVersion() + (" on " + QApplication::platformName()));

    QMessageBox box(QMessageBox::NoIcon, "About TrackLens",
                    "<big><b>TrackLens " + QApplication::applicationVersion() +
                        "</b></big><p>An event display with its own track reconstruction.</p><table cellspacing='3'>" +
                        rows + "</table>",
                    QMessageBox::Close, &shell.window());
    box.setIconPixmap(shell.window().windowIcon().pixmap(64));
    box.setTextInteractionFlags(Qt::TextSelectableByMouse);
    box.exec();
}

} // namespace tracklens::gui
