#include "gui/features/playback/PlaybackExport.h"
#include "gui/widgets/Widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QProgressDialog>
#include <QPushButton>

namespace tracklens::gui {
namespace {

bool askHow(QWidget& window, PlaybackExport& request) {
    QDialog dialog(&window);
    dialog.setWindowTitle("Export the playback");
    auto* form = new QFormLayout(&dialog);
    auto* format = new QComboBox;
    format->setObjectName("export format");
    format->addItems({"Video (.ogv)", "Numbered pictures, one for each step (.png)"}); // by PlaybackFormat
    form->addRow("Format", format);
    auto* size = new QComboBox;
    size->setObjectName("export size");
    for (const QSize each : {QSize(960, 540), QSize(1280, 720), QSize(1920, 1080), QSize(3840, 2160)})
        size->addItem(QString("%1 × %2").arg(each.width()).arg(each.height()), each);
    size->setCurrentIndex(size->findData(request.size));
    form->addRow("Size", size);
    auto* motion = new QCheckBox("Move from step to step (slower to write)");
    motion->setObjectName("export motion");
    motion->setChecked(request.withMotion);
    form->addRow(motion);
    double seconds = 0;
    for (const PlaybackStep& step : request.playback->steps)
        seconds += Player::secondsFor(step) / request.speed;
    form->addRow(makeLabel(QString("%1 steps, which last %2 s at the chosen speed.")
                               .arg(request.playback->steps.size())
                               .arg(std::lround(seconds)),
                           "muted"));
    QObject::connect(format, &QComboBox::currentIndexChanged, motion, &QWidget::setDisabled);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText("Export…");
    form->addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    if (dialog.exec() != QDialog::Accepted)
        return false;
    request.format = static_cast<PlaybackFormat>(format->currentIndex());
    request.size = size->currentData().toSize();
    request.withMotion = motion->isChecked();
    return true;
}

QString askWhere(Shell& shell, const PlaybackExport& request) {
    const QString name = toQString(request.playback->event->name) + "-playback";
    if (request.format == PlaybackFormat::Video)
        return shell.askForNewFile("Export a video", name + ".ogv", "Ogg Theora video");
    return QFileDialog::getSaveFileName(&shell.window(), "Name a new folder for the pictures", name, {}, nullptr,
                                        QFileDialog::DontConfirmOverwrite);
}

/// False if the user cancels. Throws Error.
bool exportWithProgress(TaskPool& tasks, Shell& shell, const PlaybackExport& request) {
    const int count = static_cast<int>(request.playback->steps.size());
    QProgressDialog dialog("Drawing the steps…", "Cancel", 0, count, &shell.window());
    dialog.setWindowTitle("Exporting the playback");
    dialog.setAutoReset(false);
    std::atomic<int> done = 0;
    QTimer watch;
    watch.callOnTimeout(&dialog, [&] {
        dialog.setLabelText(QString("Drawing step %1 of %2…").arg(std::min(done + 1, count)).arg(count));
        dialog.setValue(done);
    });
    watch.start(100);
    bool isWritten = false; // it may be, just as the user cancels
    QString problem;
    {
        Job job(tasks, Need::Nothing);
        job.start(
            [&, &renderer = shell.panels().views().renderer()](const std::stop_token& stop) {
                exportPlayback(request, renderer, stop, [&](int steps) { done = steps; });
                isWritten = true;
                return [&] { dialog.accept(); };
            },
            [&](const QString& message) {
                problem = message;
                dialog.accept();
            });
        dialog.exec();
    }
    return problem.isEmpty() ? isWritten : throw Error(problem.toStdString());
}

} // namespace

void choosePlaybackExport(Model& model, Shell& shell) {
    model.player.setPlaying(false);
    PlaybackExport request = exportOf(model);
    if (!request.playback || !askHow(shell.window(), request))
        return;
    const QString target = askWhere(shell, request);
    request.target = toPath(target);
    if (target.isEmpty())
        return;
    model.state.attempt([&] {
        shell.announce(exportWithProgress(model.state.tasks(), shell, request)
                           ? "Exported " + target
                           : "The export was cancelled, and nothing was written");
    });
}

} // namespace tracklens::gui
