// Photographs the first screen for five kinds of event, and every step of every lesson, and lays them out on sheets.
// Usage: ContactSheet DATA_FOLDER OUT_FOLDER [screens|lessons]

#include "gui/features/lessons/Teaching.h"
#include "gui/shell/Export.h"
#include "tests/gui/TestWindow.h"

#include <QApplication>
#include <QDir>
#include <QPainter>

#include <cstdio>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

namespace {

QString photograph(TestWindow& window, const QDir& folder, const QString& name) {
    window.settleFigures();
    QString file = folder.filePath(name + ".png");
    saveScreenshot(window.shell(), toPath(file));
    return file;
}

void setSize(TestWindow& window, QSize size) {
    window.resize(size);
    window.settle();
    window.shell().panels().resetLayout();
}

/// Each picture is also saved alone, at its full size.
class Sheet {
public:
    Sheet(const QDir& folder, QString name, int columns)
        : m_folder(folder), m_name(std::move(name)), m_columns(columns) {}

    void add(TestWindow& window, const QString& name) {
        m_pictures
            << QImage(photograph(window, m_folder, name)).scaled(cell, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    }

    void save() const {
        const QSize step = cell + QSize(8, 8);
        const auto count = static_cast<int>(m_pictures.size());
        QImage sheet(m_columns * step.width(), (count + m_columns - 1) / m_columns * step.height(),
                     QImage::Format_RGB32);
        sheet.fill(Qt::gray);
        QPainter painter(&sheet);
        for (int i = 0; i < count; ++i)
            painter.drawImage(i % m_columns * step.width() + 4, i / m_columns * step.height() + 4, m_pictures[i]);
        if (!sheet.save(m_folder.filePath(m_name + ".png")))
            throw Error("cannot write to " + m_folder.path().toStdString());
    }

private:
    static constexpr QSize cell{960, 540};

    QDir m_folder;
    QString m_name;
    int m_columns;
    QList<QImage> m_pictures;
};

void photographScreens(const std::filesystem::path& data, const QDir& folder) {
    Sheet sheet(folder, "sheet-of-screens", 4);
    for (const char* sample : {"cms-phase1/ttbar-pu0", "cms-phase1/opendata", "cms-phase1/ttbar-pu200",
                               "trackml/event21000", "cms-phase0"}) {
        TestWindow window(data / sample);
        for (const QSize size : {QSize(1366, 768), QSize(1920, 1080)}) {
            setSize(window, size);
            for (const bool isDark : {true, false}) {
                window.shell().setDarkTheme(isDark);
                sheet.add(window, QString("%1-%2-%3")
                                      .arg(QString(sample).section(u'/', -1))
                                      .arg(size.width())
                                      .arg(isDark ? "dark" : "light"));
            }
        }
    }
    sheet.save();
}

/// On the left as the window shows a step, and on the right as a presentation does in the light theme.
void photographLessons(const QDir& folder) {
    TestWindow window;
    Teaching& teaching = window.feature<Teaching>();
    for (int lesson = 1; lesson <= std::ssize(bundledLessons()); ++lesson) {
        Sheet sheet(folder, QString("sheet-of-lesson-%1").arg(lesson), 2);
        teaching.startLesson(QString::number(lesson));
        for (int step = 0; step < std::ssize(teaching.runner().lesson()->steps); ++step) {
            teaching.runner().goTo(step);
            for (const bool isPresented : {false, true}) {
                sheet.add(window,
                          QString("lesson-%1-%2%3").arg(lesson).arg(step + 1).arg(isPresented ? "-presented" : ""));
                window.shell().setDarkTheme(isPresented);
                window.trigger("Presentation mode");
            }
        }
        sheet.save();
    }
}

} // namespace

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    try {
        if (arguments.size() < 3 || !QDir().mkpath(arguments[2]))
            throw Error("usage: ContactSheet DATA_FOLDER OUT_FOLDER [screens|lessons]");
        const QString part = arguments.value(3);
        if (part.isEmpty() || part == "screens")
            photographScreens(toPath(arguments[1]), arguments[2]);
        if (part.isEmpty() || part == "lessons")
            photographLessons(arguments[2]);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
