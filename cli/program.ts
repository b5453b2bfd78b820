import { createRequire } from 'node:module';
import { Command, type Option } from 'commander';
import { moduleNames } from '../src/module-names.js';

interface CommandModule {
  register(program: Command): void;
}

/** Gives every flag its `REPRICE_*` variable, so that no command can forget to. */
class RepriceCommand extends Command {
  override createCommand(name?: string): Command {
    return new RepriceCommand(name);
  }

  override addOption(option: Option): this {
    const variable = option.envVar ?? `REPRICE_${option.name().toUpperCase().replaceAll('-', '_')}`;
    // Commander turns a switch on whatever its variable holds, and REPRICE_CONFIRM=false must not confirm.
    const meansUnset = option.required || option.optional ? /^$/ : /^(|0|false|no|off)$/i;
    if (meansUnset.test(process.env[variable] ?? '')) delete process.env[variable];
    return super.addOption(option.env(variable));
  }
}

/** Every module in commands/. They all load at start-up, so each imports what is heavy inside its action. */
function commandModules(): Promise<CommandModule[]> {
  const names = moduleNames(new URL('commands/', import.meta.url));
  return Promise.all(names.map((name) => import(`./commands/${name}.js`)));
}

export async function createProgram(): Promise<Command> {
  const { version, description } = createRequire(import.meta.url)('reprice/package.json');
  const program = new RepriceCommand('reprice')
    .description(description)
    .version(version)
    .option('--url <url>', 'the server to call, instead of the one for the data directory')
    .option('--data <dir>', 'the data directory', '.reprice')
    .option('--token <token>', 'the API token')
    .option('--json', 'print JSON, for scripts')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see what the command takes.');
  for (const module of await commandModules()) module.register(program);
  return program;
}
