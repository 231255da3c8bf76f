// What the two Boost characters share: their senses, playheads and timer, and the loop over a crowd.
#ifndef TESTS_BENCH_CHARACTER_BODY_HPP
#define TESTS_BENCH_CHARACTER_BODY_HPP

#include <stance/stance.h>

extern "C" {
#include "bench/workload.h"
}

#include "bench/character_times.h"
#include "character_chart.h"

#include <vector>

class character_body
{
  public:
    void attach(game *g, size_t index, bool polls)
    {
        game_ = g;
        actor_ = g->actors + index;
        index_ = index;
        polls_ = polls;
    }

    bool airborne() const
    {
        return polls_ ? game_is_airborne(actor_, game_) : game_flags(game_, AIRBORNE)[index_];
    }
    bool moving() const
    {
        return polls_ ? game_is_moving(actor_, game_) : game_flags(game_, MOVING)[index_];
    }
    bool attacking() const
    {
        return polls_ ? game_is_attacking(actor_, game_) : game_flags(game_, ATTACKING)[index_];
    }
    bool hit_is_due() const
    {
        return arms_playhead_ >= HIT_DELAY;
    }
    bool attack_finished() const
    {
        return arms_playhead_ >= ATTACK_LENGTH;
    }

    void play_legs(stance_id clip, int32_t length, bool loops)
    {
        legs_playhead_ = TICK;
        legs_length_ = length;
        legs_loop_ = loops;
        game_hear(game_, actor_, STANCE_REPORT_PLAY, CHARACTER_LAYER_LOWER_BODY, clip);
    }
    // An attack from rest starts with the tick, and one that follows another starts where that one ended.
    void play_attack()
    {
        arms_playhead_ = swinging_ ? arms_playhead_ - ATTACK_LENGTH : TICK;
        swinging_ = true;
        game_hear(game_, actor_, STANCE_REPORT_PLAY, CHARACTER_LAYER_UPPER_BODY, CHARACTER_CLIP_ATTACK);
    }
    void stop_attack()
    {
        swinging_ = false;
        game_hear(game_, actor_, STANCE_REPORT_STOP, CHARACTER_LAYER_UPPER_BODY, CHARACTER_CLIP_ATTACK);
    }
    void emit_hit()
    {
        game_hear(game_, actor_, STANCE_REPORT_EMIT, 0, CHARACTER_SIGNAL_ATTACK_HIT);
    }

    void advance_playheads()
    {
        int32_t playhead = legs_playhead_ + TICK;
        legs_playhead_ = playhead < legs_length_ ? playhead
                         : legs_loop_            ? playhead - legs_length_
                                                 : legs_length_;
        arms_playhead_ += swinging_ ? TICK : 0;
    }

  private:
    game *game_ = nullptr;
    actor *actor_ = nullptr;
    size_t index_ = 0;
    int32_t legs_playhead_ = 0, legs_length_ = 0, arms_playhead_ = 0;
    bool polls_ = false, legs_loop_ = false, swinging_ = false;
};

// A contender made of a machine that is a character_body, and has `begin` and `update`.
template <class Machine> constexpr contender boost_contender(const char *name)
{
    using crowd = std::vector<Machine>;
    contender result{};
    result.name = name;
    result.most_instances = 100000;
    result.create = [](const workload *work, game *g) -> void * {
        crowd *machines = new crowd(g->count);
        for (size_t i = 0; i < g->count; i++) {
            (*machines)[i].attach(g, i, work->style == BY_PREDICATES);
            (*machines)[i].begin();
        }
        return machines;
    };
    result.tick = [](void *machines, game *) {
        for (Machine &machine : *static_cast<crowd *>(machines)) {
            machine.advance_playheads();
            machine.update();
        }
    };
    result.destroy = [](void *machines) { delete static_cast<crowd *>(machines); };
    return result;
}

#endif
