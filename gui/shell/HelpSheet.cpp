#include "gui/shell/Menus.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>

namespace tracklens::gui {
namespace {

QString helpRow(const QString& what, const QString& how) {
    return "<tr><td>" + what.toHtmlEscaped() + "&nbsp;&nbsp;&nbsp;</td><td><b>" + how.toHtmlEscaped() +
           "</b></td></tr>";
}

QString helpHeading(const QString& text) {
    return "<tr><td colspan='2' style='padding-top:8px'><big>" + text + "</big></td></tr>";
}

QString shortcutRows(const QWidget& menu) {
    QString rows;
    for (const QAction* action : menu.actions()) {
        if (action->menu())
            rows += shortcutRows(*action->menu());
        else if (!action->shortcut().isEmpty())
            rows += helpRow(action->iconText().remove(u'…'), action->shortcut().toString(QKeySequence::NativeText));
    }
    return rows;
}

} // namespace

void showHelpSheet(Shell& shell) {
    std::array<QString, 2> columns;
    columns[1] = helpHeading("In the views") + helpRow("Select; add to the selection", "Click; Ctrl+click") +
                 helpRow("What can be done with it", "Right click") + helpRow("Turn (3D) or move", "Drag, arrow keys") +
                 helpRow("Move in 3D", "Right drag, Shift+drag") + helpRow("Zoom", "Wheel, + and −") +
                 helpRow("This view alone, and back", "Double click") + helpHeading("In the tables") +
                 helpRow("Copy the selected rows", "Ctrl+C") + helpHeading("In playback and lessons") +
                 helpRow("Play or pause", "Space") + helpRow("Step of the playback", "PgUp, PgDown; , and .") +
                 helpRow("Step of the lesson", "PgUp, PgDown");
    for (const QAction* menu : shell.actions().menus()) {
        if (const QString rows = shortcutRows(*menu->menu()); !rows.isEmpty())
            columns[menu->iconText() == "View" ? 1 : 0] += helpHeading(menu->iconText()) + rows;
    }
    QDialog dialog(&shell.window());
    dialog.setWindowTitle("Mouse and keys");
    auto* grid = new QGridLayout(&dialog);
    grid->setHorizontalSpacing(32);
    for (int column = 0; column < 2; ++column)
        grid->addWidget(new QLabel("<table>" + columns[column] + "</table>"), 0, column, Qt::AlignTop);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    grid->addWidget(buttons, 1, 0, 1, 2);
    dialog.exec();
}

} // namespace tracklens::gui
