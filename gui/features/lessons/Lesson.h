#pragma once

#include "engine/analysis/plots/CutHistograms.h"
#include "gui/features/lessons/Measures.h"

namespace tracklens::gui {

/// A measure against a number, such as "cells < 1000".
struct StepCondition {
    Measure measure;
    bool (*compare)(double, double) = nullptr;
    double value = 0;
};

/// All that a step sets. What its file leaves out is as in the step before.
struct LessonStage {
    GeneratorSettings generator;
    std::optional<EventSource> event; ///< in place of the generator's
    Cuts cuts;
    SceneOptions scene = showingAll();
    unsigned views = spatialViews;
    CameraPreset camera = CameraPreset::Overview;
    double zoom = 1;
    Vector3 centre; ///< cm; what the views look at, if the zoom is not 1
    bool truth = true;
    bool lostParticles = false;
    QStringList panels; ///< the docks' ids
    QString tab;        ///< empty for none
    FitPage fitPage = FitPage::Riemann;
};

struct LessonStep {
    QString title;
    /// In these three, {NAME} stands for a measure.
    QString text;
    QString task;
    QString done;
    std::vector<StepCondition> until;
    QString focus;                      ///< "cut.KEY", "generator.KEY" or "field"
    bool selectsTrack = false;          ///< the one of highest pT
    bool asksForNumber = false;         ///< a condition is about the answer
    std::optional<CutRange> drawn = {}; ///< a sample of this cut's candidates is drawn, with its geometry
    LessonStage stage;
};

struct Lesson {
    QString title;
    std::shared_ptr<const Detector> detector;
    std::vector<LessonStep> steps; ///< at least one
};

/// Checks every name in the file against the window. Throws Error, naming the line.
Lesson loadLesson(const std::filesystem::path& file, const Model& model, Shell& shell);

struct BundledLesson {
    QString title;
    std::filesystem::path file;
};

/// Those of resources/lessons, in order. Throws Error.
std::vector<BundledLesson> bundledLessons();

} // namespace tracklens::gui
