#include "engine/io/DetectorFile.h"
#include "tests/gui/TestWindow.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

class GeneratorPanelTest : public QObject {
    Q_OBJECT

private slots:
    void isLiveAndKeepsTheCuts() {
        TestWindow window;
        window.type("z0Cut value", "7");
        window.trigger("Generate an event");
        const auto hits = [&] { return window.state().snapshot().event->hits.size(); };
        const std::size_t before = hits();
        window.type("generator noise value", "100");
        QCOMPARE(hits(), before + 100);
        window.type("generator noise value", "-1");
        QVERIFY(window.find<QLabel>("generator help").text().contains("from 0 to"));
        QSlider& slider = window.grabSlider("generator pileup");
        for (const double fraction : {0.02, 0.05, 0.1})
            TestWindow::moveSlider(slider, fraction);
        TestWindow::releaseSlider(slider);
        window.settle();
        QCOMPARE(window.state().snapshot().event->truth.particles.back().collision(), Index(1 + slider.value()));
        QVERIFY(slider.value() > 10);
        QCOMPARE(window.parameter("z0Cut"), 7);

        window.onQuestion("Cancel");
        window.choose("generator detector", "Open Data");
        QVERIFY(window.find<QComboBox>("generator detector").currentText().startsWith("CMS"));
        window.onQuestion("Discard");
        window.choose("generator detector", "Open Data");
        QCOMPARE(window.state().snapshot().event->detector->name, "odd");
    }

    void aGeneratedEventIsSavedAloneOrWithASession() {
        TestWindow window;
        Detector own = *loadDetector("cms-phase1");
        own.name = own.title = "own";
        saveDetector(toPath(window.path("own.toml")), own);
        window.trigger("Generate an event");
        window.onFileDialog(window.path("own.toml"));
        window.choose("generator detector", "From a file");
        window.type("generator seed value", "5");
        const std::vector<Track> tracks = window.result().tracks;
        const std::filesystem::path temporary = window.state().events().inputs().front();
        window.onFileDialog(window.path("kept"));
        window.click("save the generated event");
        window.onFileDialog(window.path("work.tracklens"));
        window.trigger("Save the session");
        window.type("generator seed value", "6");
        QVERIFY(window.result().tracks != tracks);
        for (const char* saved : {"kept", "work.tracklens"}) {
            window.openFile(window.path(saved));
            QCOMPARE(window.message(), "");
            QCOMPARE(window.state().currentEvent()->detector->name, "own");
            QVERIFY(window.result().tracks == tracks);
            QCOMPARE(window.find<QLineEdit>("generator seed value").text(), "5");
        }
        QVERIFY(waitUntil([&] { return !std::filesystem::exists(temporary); }));
    }
};

QTEST_MAIN(GeneratorPanelTest)
#include "GeneratorPanelTest.moc"
