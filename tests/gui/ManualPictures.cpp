// Follows the manual in the real window, and saves what it sees. docs/images/make chooses, crops and packs the
// pictures. Usage: ManualPictures EVENTS PHASE2_EVENTS OUT_FOLDER

#include "gui/features/lessons/Teaching.h"
#include "gui/features/pairs/LayerMatrix.h"
#include "gui/features/playback/PlaybackExport.h"
#include "gui/model/Player.h"
#include "gui/shell/Export.h"
#include "gui/widgets/PlotWidget.h"
#include "tests/gui/TestWindow.h"

#include <QApplication>
#include <QDir>
#include <QLabel>
#include <QRegularExpression>
#include <QTableView>
#include <QTest>

#include <cstdio>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

namespace {

CommonOptions withCuts(const std::string& preset) {
    CommonOptions options;
    options.preset = preset;
    return options;
}

/// Saves into the current folder.
class PhotoWindow : public TestWindow {
public:
    explicit PhotoWindow(const std::filesystem::path& input, const std::string& preset = {})
        : TestWindow(input, withCuts(preset)) {}

    void photograph(const QString& name) {
        settleFigures();
        saveScreenshot(shell(), toPath(name + ".png"));
    }
};

void dragACut() {
    PhotoWindow window(busyEvent());
    window.scene().change([](SceneOptions& options) {
        options.minPt = 0;
        options.cells = options.hits = false;
    });
    QSlider& slider = window.grabSlider("ptCut");
    const double start = static_cast<double>(slider.value()) / slider.maximum();
    for (int frame = 0; frame < 6; ++frame) {
        TestWindow::moveSlider(slider, start + 0.055 * frame);
        window.photograph(QString("drag-%1").arg(frame));
    }
    TestWindow::releaseSlider(slider);
}

void lookAtAnEvent() {
    PhotoWindow window(busyEvent());
    window.photograph("window");
    window.type("field along z", "3");
    window.photograph("finding");
    window.feature<Teaching>().startLesson("4");
    window.trigger("Presentation mode");
    window.photograph("lesson");
}

void findLostTracks(const std::filesystem::path& events) {
    PhotoWindow one(busyEvent(), "cms-triplets");
    one.settleFigures();
    emit one.find<QLabel>("event figures").linkActivated("lost");
    one.settleFigures();
    one.find<QTableView>("particles table").selectRow(0);
    one.photograph("lost-particle");

    PhotoWindow many(events, "cms-triplets");
    many.trigger("Analysis");
    many.showTab("cut flow");
    many.settleFigures();
    auto& plot = many.find<PlotWidget>("plot 1");
    QTest::mouseClick(&plot, Qt::LeftButton, {}, QPointF(plot.xAxis().pixelOf(1.4), plot.height() / 3.0).toPoint());
    many.photograph("analysis");
}

void tune(const std::filesystem::path& phase2Events) {
    PhotoWindow window(busyEvent(), "cms-triplets");
    window.trigger("Pin baseline");
    window.choose("colour mode", "Truth");
    window.type("cut search", "tripletMaxTip");
    QTest::mouseDClick(&window.find("tripletMaxTipSignificance histogram"), Qt::LeftButton);
    window.type("tripletMaxTipSignificance value", "3");
    window.photograph("tuning");

    PhotoWindow phase2(phase2Events, "cms-phase2-trigger");
    phase2.model().views.setShownViews(bit(ViewKind::RZ));
    phase2.trigger("Matrix of layer pairs");
    phase2.settleFigures();
    auto& matrix = static_cast<LayerMatrix&>(phase2.find("layer matrix"));
    const auto worst = std::ranges::max(matrix.tiles(), {}, [&](const LayerMatrix::Tile& tile) {
        return tile.shape == ParameterShape::PerPair && tile.element != noIndex ? matrix.lossOf(tile) : 0;
    });
    QTest::mouseClick(&matrix, Qt::LeftButton, {}, matrix.rectOf(worst).center());
    phase2.photograph("layer-pairs");
}

/// Each step of the playback becomes PREFIX-its-title.png.
void exportSteps(TestWindow& window, const QString& prefix) {
    window.press({"F6"});
    PlaybackExport request = exportOf(window.model());
    request.target = toPath(prefix);
    request.format = PlaybackFormat::Frames;
    request.size = {960, 540};
    exportPlayback(request, window.views().renderer());
    int number = 0;
    for (const PlaybackStep& step : request.playback->steps) {
        const QString title = toQString(step.title).toLower().replace(QRegularExpression("\\W+"), "-");
        QFile::rename(prefix + QString("/step-%1.png").arg(++number, 3, 10, u'0'), prefix + "-" + title + ".png");
    }
    window.press({"F6"});
}

void followTheStages() {
    TestWindow window(busyEvent(), withCuts("cms-triplets"));
    exportSteps(window, "event");
    // Soft enough to bend visibly, and with a hit from the fishbone.
    window.state().selection().set({window.trackWhere([](const Track& track) {
        return track.quality == Quality::HighPurity && track.layerCount == 4 && track.hitCount > 4 &&
               track.fit.helix.pt() < 0.8 && std::abs(std::abs(track.fit.helix.eta()) - 0.8) < 0.3;
    })});
    exportSteps(window, "track");
    window.press({"F7"});
    window.find("fits").grab().save("riemann.png");
}

} // namespace

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    try {
        if (argc != 4)
            throw Error("usage: ManualPictures EVENTS PHASE2_EVENTS OUT_FOLDER");
        const auto events = std::filesystem::absolute(argv[1]);
        const auto phase2Events = std::filesystem::absolute(argv[2]);
        std::filesystem::current_path(argv[3]);
        followTheStages();
        dragACut();
        lookAtAnEvent();
        findLostTracks(events);
        tune(phase2Events);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
