#include "gui/features/lessons/Teaching.h"
#include "gui/widgets/PlotWidget.h"
#include "tests/gui/TestWindow.h"

#include <QAbstractScrollArea>
#include <QDockWidget>
#include <QLabel>
#include <QScrollBar>
#include <QStatusBar>
#include <QToolBar>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

/// How the window shares out its room: workspaces, the panel of cuts, and presentations.
class RoomTest : public QObject {
    Q_OBJECT

    static int area(const QWidget& widget) { return widget.isVisible() ? widget.width() * widget.height() : 0; }

    static QStringList visibleSliders(TestWindow& window) {
        QStringList names;
        for (const QSlider* slider : window.findChildren<QSlider*>()) {
            if (slider->isVisible() && slider->objectName().endsWith(" slider"))
                names << slider->objectName().section(u' ', 0, 0);
        }
        return names;
    }

private slots:
    void eachWorkspaceGivesItsRoom() {
        TestWindow window;
        const QSize views = window.views().size();
        QCOMPARE_GT(area(window.views()), area(window) * 45 / 100);
        window.press({"F3"});
        QVERIFY(window.find("plots").isVisible() && window.find("tracks").isVisible());
        QCOMPARE_GT(area(window.find("plots")) + area(window.tabs()), area(window) * 45 / 100);
        QCOMPARE(std::ranges::count_if(allViews, [&](ViewKind kind) { return window.view(kind).isVisible(); }), 1);
        QCOMPARE(window.drawn(ObjectKind::Track), window.result().stage(Stage::Quality).count);
        QVERIFY(window.find("z0Cut slider").isVisible());
        window.press({"Ctrl+3"});
        QVERIFY(window.view(ViewKind::RZ).isVisible() && !window.view().isVisible());

        const Session session = window.model().session.capture();
        window.press({"F2"});
        QCOMPARE(window.views().size(), views);
        QVERIFY(window.view().isVisible() && !window.tabs().isVisible());
        saveSession(toPath(window.path("a.tracklens")), session);
        window.openFile(window.path("a.tracklens"));
        QVERIFY(window.view(ViewKind::RZ).isVisible() && !window.view().isVisible() && window.tabs().isVisible());
    }

    void everythingFitsASmallScreen() {
        TestWindow window(busyEvent());
        const auto fits = [&] {
            window.settle();
            const QSize least = window.minimumSizeHint(); // beside a title bar and a task bar
            return least.width() <= 1366 && least.height() <= 690 && window.statusBar()->isVisible();
        };
        const QToolBar& bar = window.shell().actions().toolBar();
        QCOMPARE_LE(bar.sizeHint().width(), 1366);
        for (const char* key : {"F2", "F3"}) {
            window.press({key});
            for (const QString& id : window.shell().panels().tabIds()) {
                window.shell().panels().showTab(id);
                QVERIFY2(fits(), qPrintable(id));
            }
        }
        for (int lesson = 1; lesson <= std::ssize(bundledLessons()); ++lesson) {
            window.feature<Teaching>().startLesson(QString::number(lesson));
            QVERIFY(fits());
        }
    }

    void nothingScrollsInsideWhatScrolls() {
        TestWindow window;
        for (const char* name : {"section By layer pair", "section Hits by use and layer",
                                 "section Cells by state and layer pair", "section Detector and field"})
            window.click(name);
        int inner = 0;
        for (const QAbstractScrollArea* each : window.findChildren<QAbstractScrollArea*>()) {
            for (QWidget* above = each->parentWidget(); above && each->isVisible(); above = above->parentWidget()) {
                if (!qobject_cast<QAbstractScrollArea*>(above))
                    continue;
                QVERIFY2(each->verticalScrollBar()->maximum() == 0, qPrintable(each->objectName()));
                ++inner;
            }
        }
        QCOMPARE_GE(inner, 3);
    }

    void theCutsOpenOnTheFewThatMatter() {
        TestWindow window;
        QVERIFY(visibleSliders(window).contains("ptCut") && !visibleSliders(window).contains("maxDYPred"));
        QCOMPARE_LE(visibleSliders(window).size(), 10);
        window.click("section more Cells");
        QVERIFY(visibleSliders(window).contains("maxDYPred"));
        QCOMPARE(window.find<QLabel>("ptCut key").text(), "ptCut (GeV)");
        for (const ParameterSpec& spec : parameterTable())
            QVERIFY2(!spec.title.empty() && spec.title != spec.key, std::string(spec.key).c_str());
        QVERIFY(window.find<QLabel>("histogram legend").text().contains("fake"));
    }

    void aCutLooksOffWhenItsSwitchIs() {
        TestWindow window;
        QVERIFY(!window.find("ptCut row").graphicsEffect());
        window.click("doPtCut value");
        QVERIFY(window.find("ptCut row").graphicsEffect() && !window.find("z0Cut row").graphicsEffect());
        window.click("doPtCut value");
        QVERIFY(!window.find("ptCut row").graphicsEffect());
    }

    void aSliderLiesOnTheAxisOfItsHistogram() {
        TestWindow window(busyEvent());
        for (const QString key : {"z0Cut", "ptCut"}) {
            for (const double fraction : {0.3, 0.7}) {
                QSlider& slider = window.grabSlider(key);
                TestWindow::moveSlider(slider, fraction);
                TestWindow::releaseSlider(slider);
                window.settleFigures();
                const auto* plot = window.find(key + " row").findChild<PlotWidget*>();
                const double line =
                    plot->mapTo(&window, QPointF()).x() + plot->xAxis().pixelOf(window.parameter(key.toStdString()));
                const double handle = slider.mapTo(&window, QPointF()).x() + 5.5 +
                                      (slider.width() - 11.0) * slider.value() / slider.maximum();
                QCOMPARE_LT(std::abs(line - handle), 1.5);
            }
        }
    }

    void aLongListUnfolds() {
        TestWindow window;
        window.state().selection().set({{ObjectKind::Vertex, 0}});
        const QString before = window.inspectorText();
        window.clickLink(QRegularExpression(R"(and \d+ more)").match(before).captured());
        QVERIFY(!window.inspectorText().contains(QRegularExpression(R"(and \d+ more)")));
        QCOMPARE_GT(window.inspectorText().size(), before.size());
    }

    void aPresentationShowsTheViewsTheLessonAndOneCut() {
        TestWindow window;
        LessonRunner& runner = window.feature<Teaching>().runner();
        window.feature<Teaching>().startLesson("4");
        window.press({"F11"});
        QVERIFY(window.windowState() & Qt::WindowFullScreen);
        QVERIFY(std::ranges::none_of(window.findChildren<QDockWidget*>(), &QWidget::isVisible));
        QVERIFY(window.find("lesson text").isVisible() && !window.statusBar()->isVisible());
        QCOMPARE(visibleSliders(window), QStringList{"z0Cut"});
        const Scene& scene = window.view(ViewKind::RZ).frame().scene;
        QVERIFY(scene.find("what the cut measures") && scene.find("limit of the cut"));

        window.find("z0Cut slider").setFocus();
        const Parameters before = window.state().settings().parameters;
        window.press({"PgDown"});
        QCOMPARE(runner.position(), 1);
        QVERIFY(window.state().settings().parameters == before);
        QCOMPARE(visibleSliders(window), QStringList{"ptCut"});

        window.press({"Esc"});
        QVERIFY(!(window.windowState() & Qt::WindowFullScreen));
        QVERIFY(window.find("Cuts dock").isAncestorOf(&window.find("ptCut slider")));
        QVERIFY(window.find("ptCut slider").isVisible() && window.statusBar()->isVisible());
    }

    void pageDownNeverMovesASlider() {
        TestWindow window;
        const double before = window.parameter("z0Cut");
        window.find("z0Cut slider").setFocus();
        window.press({"PgDown"});
        QCOMPARE(window.parameter("z0Cut"), before);
    }
};

QTEST_MAIN(RoomTest)
#include "RoomTest.moc"
