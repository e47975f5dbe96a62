"""Keyboard and mouse as `Controls`."""

from ..contract import Controls, Profile
from ..contract.frame import clamp
from .canvas import pygame

DEGREES_A_PIXEL = 0.15
KEY_TURN = 0.65


class Keyboard:
    def __init__(self) -> None:
        self._tapped: set[int] = set()
        self._clicked = False
        self._degrees = 0.0

    def feel(self, event: pygame.Event) -> None:
        """Note what might be over before the next tick."""
        if event.type == pygame.KEYDOWN:
            self._tapped.add(event.key)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._clicked = True
        elif event.type == pygame.MOUSEMOTION:
            self._degrees = max(-45.0, min(45.0, self._degrees - event.rel[0] * DEGREES_A_PIXEL))

    def controls(self, profile: Profile) -> Controls:
        held, tapped, clicked = pygame.key.get_pressed(), self._tapped, self._clicked
        self._tapped, self._clicked = set(), False

        def down(*keys: int) -> bool:
            return any(held[key] or key in tapped for key in keys)

        full_turn = profile.motion.turn_rate / profile.motion.tick_rate
        by_mouse = clamp(self._degrees / full_turn)
        self._degrees -= by_mouse * full_turn  # the rest of a quick flick waits for the next tick
        return Controls(
            forward=down(pygame.K_w, pygame.K_UP) - down(pygame.K_s, pygame.K_DOWN),
            strafe=down(pygame.K_a) - down(pygame.K_d),
            turn=clamp(by_mouse + KEY_TURN * (down(pygame.K_LEFT) - down(pygame.K_RIGHT))),
            fire=clicked or pygame.mouse.get_pressed()[0] or down(pygame.K_LCTRL, pygame.K_RCTRL, pygame.K_f),
            use=down(pygame.K_e),
            weapon=next((slot for slot in range(1, 10) if down(pygame.K_0 + slot)), None),
            run=down(pygame.K_LSHIFT, pygame.K_RSHIFT),
        )
