// Unity's AnimationClip, saved as text.
#include "support/art_listing.h"
#include "support/files.h"
#include "support/suite.h"

// The fields start on line 5.
static const char *clip_with(const char *fields)
{
    return text_of("%%YAML 1.1\n%%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &7400000\nAnimationClip:\n%s",
                   fields);
}

#define SETTINGS "  m_AnimationClipSettings:\n    m_StopTime: 1\n"

START_TEST(clip_has_its_name_length_loop_and_events)
{
    const char *text = contents_of("tests/clips/samples/slash.anim", NULL);
    ck_assert_str_eq(art_listing("a", text, strlen(text)), "Épée 666.667ms loop | Hit@333.333ms\n");
    assert_clips(clip_with("  m_Name: \n" SETTINGS "  m_Events: []"), "hero.v2 1000ms once\n");
    assert_clips(clip_with("  m_Name: a\n" SETTINGS "    m_StartTime: .25\n  m_Events:\n"
                           "  - time: .5\n    functionName: x\n    data: 'two\n\n'\n"
                           "  - time: 0.7\n    functionName: \n  - time: 1e0\n    functionName: y\n"
                           "--- !u!74 &2\nAnimationClip:\n  m_Name: b\n" SETTINGS),
                 "a 750ms once | x@250ms y@750ms\nb 1000ms once\n");
}
END_TEST

START_TEST(legacy_clip_ends_at_its_last_key_and_loops_by_its_wrap_mode)
{
    static const char *const modes[] = {"once", "once", "loop", "once", "pingpong"};
    for (int mode = 0; mode < 5; mode++)
        assert_clips(
            clip_with(text_of("  m_Name: a\n  m_Legacy: 1\n  m_WrapMode: %d\n  m_FloatCurves:\n  - curve:\n"
                              "      - time: 2.5\n      - time: 0\n" SETTINGS,
                              mode)),
            text_of("a 2500ms %s\n", modes[mode]));
    assert_clips(clip_with("  m_Name: a\n  m_Legacy: 0\n  m_WrapMode: 2\n" SETTINGS), "a 1000ms once\n");
}
END_TEST

START_TEST(damage_is_reported_at_its_place)
{
    assert_art_fault(clip_with("  m_Name: a\n"),
                     "4:1: this clip has no 'm_AnimationClipSettings'; the file seems");
    assert_art_fault(clip_with("  m_ObjectHideFlags: 0\n" SETTINGS), "this clip has no 'm_Events'");
    assert_art_fault(clip_with("  m_AnimationClipSettings:\n    m_StopTime: 0,5"),
                     "6:17: 'm_StopTime' must be");
    assert_art_fault(clip_with("  m_AnimationClipSettings:\n    m_StopTime: -1"), "cannot be negative");
    assert_art_fault(clip_with(SETTINGS "  m_Events:\n  - time: 0\n"), "8:5: 'functionName' is missing");
    assert_art_fault(clip_with(SETTINGS "  m_Events: [\n  m_Name: a"), "7:14: invalid YAML");
    assert_art_fault(clip_with(SETTINGS "<<<<<<< HEAD\n"), "7:1: expected an indented field");
    assert_art_fault(clip_with(SETTINGS "  m_Events:\n  - {time: 2, functionName: x}"),
                     "8:12: the event 'x' is outside");
    assert_art_fault("--- !u!91 &9100000\nAnimatorController:\n", "has no AnimationClip");
}
END_TEST

SUITE("unity", clip_has_its_name_length_loop_and_events,
      legacy_clip_ends_at_its_last_key_and_loops_by_its_wrap_mode, damage_is_reported_at_its_place)
