import type { Services } from '#main/services';
import { TeamStore } from '#main/workspace/team-store';
import type { Team, TeamDefinition, TeamView } from '#shared/api/teams';
import { fail } from '#shared/problem';
import { checkTeam, isSameName } from './definition';
import { removeKey, saveKey } from './lead/key';
import { nameMembers } from './members';

/** The saved teams. */
export class Teams {
  readonly store: TeamStore;

  constructor(private readonly services: Services) {
    this.store = new TeamStore(services.context.workspace.db);
  }

  get(teamId: string): TeamView {
    const team = this.store.get(teamId);
    return { ...team, members: nameMembers(this.services, team.members) };
  }

  named(name: string): Team | undefined {
    return this.store.list().find((team) => isSameName(team.name, name));
  }

  async save(typed: TeamDefinition, teamId?: string, key?: string): Promise<Team> {
    const { vault, changed } = this.services.context;
    const definition = checkTeam(typed);
    const namesake = this.named(definition.name);
    if (namesake && namesake.id !== teamId)
      fail('invalid-input', `There is a team named "${namesake.name}" already.`, 'Choose another name.');

    const saved = teamId === undefined ? undefined : this.store.get(teamId);
    const team: Team = { ...definition, id: saved?.id ?? crypto.randomUUID(), keyOrigin: saved?.keyOrigin };
    if (team.lead && key?.trim()) team.keyOrigin = await saveKey(vault, team.id, team.lead, key);
    else if (!team.lead || key === '') {
      await removeKey(vault, team);
      team.keyOrigin = undefined;
    }
    this.store.save(team);
    changed('teams');
    return team;
  }

  /** The key goes first: if the keychain refuses, the team is still there to try again with. */
  async remove(teamId: string): Promise<void> {
    await removeKey(this.services.context.vault, this.store.get(teamId));
    this.store.remove(teamId);
    this.services.context.changed('teams');
  }
}
