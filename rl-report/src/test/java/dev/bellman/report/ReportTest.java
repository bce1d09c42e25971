package dev.bellman.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.api.InvalidInputException;
import dev.bellman.store.Json;
import dev.bellman.store.log.RunLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final String MARKUP = "<script>alert(1)<!-- %s $1 & \"x\"";

    @TempDir
    Path folder;

    @Test
    void holdsEachEpisodeAndItsRunningMeans() throws IOException {
        JsonNode run = data(report(run("a", 600, 1))).path("runs").get(0);

        JsonNode episodes = run.path("episodes");
        assertThat(episodes.path("low").valueStream().map(JsonNode::asInt))
                .isEqualTo(IntStream.range(0, 600).boxed().toList());
        assertThat(episodes.path("steps").get(599).asLong()).isEqualTo(600 * 20);
        assertThat(episodes.path("mean100").get(599).asDouble()).isEqualTo(549.5);
        assertThat(episodes.path("mean500").get(599).asDouble()).isEqualTo(349.5);
        assertThat(run.path("settings").path("algorithm.hidden").asText()).isEqualTo("[64, 64]");
        assertThat(run.path("settings").path("seed").textValue()).isEqualTo("9007199254740993");
    }

    @Test
    void staysSmallForAHundredMillionSteps() throws IOException {
        Path report = report(run("long", 5_000_000, 10_000));
        assertThat(Files.size(report)).isLessThan(1_000_000);
        assertThat(data(report)
                        .at("/runs/0/episodes/high")
                        .valueStream()
                        .mapToInt(JsonNode::asInt)
                        .max())
                .hasValue(4_999_999);
    }

    @Test
    void tellsRunsOfOneNameApart() throws IOException {
        JsonNode data = data(report(run("x/seed-1", 1, 1), run("y/seed-1", 1, 1), folder.resolve("y/../x/seed-1")));
        assertThat(data.findValuesAsText("name"))
                .containsExactly(
                        Path.of("x/seed-1").toString(), Path.of("y/seed-1").toString());
    }

    @Test
    void refusesAFolderThatIsNoRun() {
        assertThatThrownBy(() -> report(folder))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("is not a run");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void chromiumDrawsARunAndKeepsItsNameAsText() throws Exception {
        Path run = run(MARKUP, 300, 10);
        Files.writeString(run.resolve("summary.json"), """
                {"format": 1, "steps": 6000, "updates": 50, "train_seconds": 2, "mean_return": 480.5, "pass_mark": 475}""");
        Files.writeString(run.resolve("policy-map.json"), """
                {"columns": 3, "discount": 0.9, "cells": ["START", "HAZARD", "GOAL"], "arrows": ["DOWN", "UP", "UP"],
                 "values": [0.54, 0, 0]}""");
        String page = Chromium.content(report(run), folder);

        assertThat(page)
                .contains(
                        "<h1>dqn on lake</h1>",
                        "&lt;script&gt;alert(1)&lt;!-- %s $1 &amp; \"x\"",
                        "&lt;/script&gt;&lt;img")
                .contains(
                        "480.5", "reaches the pass mark, 475", "mean of 100", "mean of 500", "Loss", "Steps per second")
                .contains("down, worth 0.54", "rotate(90)")
                .doesNotContain("<script", "<img", "undefined", "NaN");
        assertThat(page.split("<canvas")).hasSize(1 + 3);
    }

    @Test
    void chromiumShowsFindingsBaselinesAndActionsAsText() throws Exception {
        Path run = run("a", 300, 10);
        Files.writeString(run.resolve("summary.json"), """
            {"format": 2, "steps": 6000, "updates": 50, "train_seconds": 2, "episodes": 9, "mean_return": 480.5,
             "metrics": {"<i>cost": 7},
             "baselines": {"<i>rule": {"episodes": 9, "mean_return": 500, "gain": {"mean": -19.5, "low": -30, "high": -9}}},
             "findings": [{"id": "x", "headline": "It <i>lags.", "detail": "By far."}],
             "actions": [{"name": "zone", "whole": true, "labels": ["<i>N", "S"], "from": 0, "width": 1, "counts": [3, 1]},
                         {"name": "haste", "whole": false, "labels": [], "from": -1, "width": 0.5, "counts": [1, 0, 3]}]}""");

        String page = Chromium.content(report(run), folder);

        assertThat(page)
                .containsSubsequence(
                        "It &lt;i&gt;lags.</b> By far.",
                        "Mean return",
                        "Learning curve",
                        "u-label\">&lt;i&gt;rule",
                        "&lt;i&gt;cost")
                .contains("class=\"bad\">policy -19.5</span> (-30 to -9)", "&lt;i&gt;N: 75%", "0 to 0.5: 75%")
                .doesNotContain("<i>", "undefined", "NaN");
    }

    @Test
    void chromiumDrawsUnfinishedEmptyAndLongRunsTogether() throws Exception {
        String page =
                Chromium.content(report(run("short", 30, 3), run("empty", 0, 1), run("long", 50_000, 100)), folder);
        assertThat(page)
                .contains("<h1>3 runs</h1>", "unfinished", "every 32 training episodes")
                .doesNotContain("undefined", "NaN");
        assertThat(page.split("<canvas")).hasSize(1 + 3);
    }

    static JsonNode data(Path report) throws IOException {
        return Json.parse(Files.readString(report).split("id=\"data\">", 2)[1].split("</script>", 2)[0]);
    }

    private Path report(Path... runs) {
        Path file = folder.resolve("report.html");
        Report.write(List.of(runs), file);
        return file;
    }

    /** A run whose episode number n lasts 20 steps and returns n. */
    private Path run(String name, int episodes, int metricsEvery) throws IOException {
        Path run = Files.createDirectories(folder.resolve(name));
        Files.writeString(run.resolve("config.yaml"), """
                env: {id: lake, map: "</script><img src=x>"}
                algorithm: {id: dqn, hidden: [64, 64]}
                seed: 9007199254740993
                """);
        try (RunLog log = RunLog.open(run)) {
            for (int episode = 0; episode < episodes; episode++) {
                log.episode(20L * (episode + 1), 0, episode, 20, false);
                if (episode % metricsEvery == 0) {
                    log.metrics(20L * (episode + 1), episode, Map.of("train/loss", 1.0 / episode, "time/fps", 1000.0));
                }
            }
        }
        return run;
    }
}
