#include "gui/MainWindow.h"
#include "gui/Text.h"
#include "gui/playback/PlaybackExport.h"
#include "gui/playback/Player.h"
#include "gui/style/Widgets.h"
#include "gui/views/ViewArea.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QProgressDialog>
#include <QPushButton>

#include <future>

namespace tracklens {
namespace {

bool askHow(MainWindow& window, PlaybackExport& request) {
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

QString askWhere(MainWindow& window, const PlaybackExport& request) {
    const QString name = toQString(request.playback->event->name) + "-playback";
    if (request.format == PlaybackFormat::Video)
        return window.files().askForNewFile("Export a video", name + ".ogv", "Ogg Theora video");
    return QFileDialog::getSaveFileName(&window, "Name a new folder for the pictures", name, {}, nullptr,
                                        QFileDialog::DontConfirmOverwrite);
}

/// False if the user cancels. Throws what the export throws.
bool exportWithProgress(MainWindow& window, const PlaybackExport& request) {
    const int count = static_cast<int>(request.playback->steps.size());
    QProgressDialog dialog("Drawing the steps…", "Cancel", 0, count, &window);
    dialog.setWindowTitle("Exporting the playback");
    dialog.setAutoReset(false);
    std::stop_source stop;
    std::atomic<int> done = 0;
    std::future<void> work = std::async(std::launch::async, [&] {
        exportPlayback(request, window.views().renderer(), stop.get_token(), [&](int steps) { done = steps; });
    });
    QTimer watch;
    QObject::connect(&watch, &QTimer::timeout, &dialog, [&] {
        dialog.setLabelText(QString("Drawing step %1 of %2…").arg(std::min(done + 1, count)).arg(count));
        dialog.setValue(done);
        if (work.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
            dialog.accept();
    });
    watch.start(100);
    dialog.exec();
    stop.request_stop();
    try {
        work.get();
    } catch (const Cancelled&) {
        return false;
    }
    return true;
}

} // namespace

void choosePlaybackExport(MainWindow& window, Player& player) {
    player.setPlaying(false);
    PlaybackExport request = exportOf(player);
    if (!request.playback || !askHow(window, request))
        return;
    const QString target = askWhere(window, request);
    request.target = toPath(target);
    if (target.isEmpty())
        return;
    window.files().attempt([&] {
        window.announce(exportWithProgress(window, request) ? "Exported " + target
                                                            : "The export was cancelled, and nothing was written");
    });
}

} // namespace tracklens
