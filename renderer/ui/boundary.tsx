import { Component, type ReactNode } from 'react';
import { type Problem, toProblem } from '#shared/problem';
import { Pending } from './states';

/** Keeps a fault in one view from blanking the window. */
export class Boundary extends Component<
  { fallback?: ReactNode; children: ReactNode },
  { problem?: Problem }
> {
  override state: { problem?: Problem } = {};

  static getDerivedStateFromError(error: unknown) {
    return { problem: toProblem(error) };
  }

  override render() {
    if (!this.state.problem) return this.props.children;
    return this.props.fallback ?? <Pending problem={this.state.problem} />;
  }
}
