//! Reads what `objdump` prints for x86-64.

use std::collections::HashMap;

pub struct Listing<'text> {
    pub functions: Vec<Function<'text>>,
    /// The function that each slot of the global offset table points to, by the slot's address.
    slots: HashMap<u64, &'text str>,
}

pub struct Function<'text> {
    pub name: &'text str,
    pub text: &'text str,
    pub instructions: Vec<Instruction<'text>>,
}

pub struct Instruction<'text> {
    pub address: u64,
    pub mnemonic: &'text str,
    /// With objdump's comment, if it made one.
    pub operands: &'text str,
}

fn hexadecimal(text: &str) -> Option<u64> {
    u64::from_str_radix(text.trim().trim_start_matches("0x"), 16).ok()
}

impl<'text> Listing<'text> {
    /// Takes the output of `--disassemble` and of `--dynamic-reloc`.
    pub fn parse(code: &'text str, relocations: &'text str) -> Self {
        let functions: Vec<_> = code.split("\n\n").filter_map(Function::parse).collect();
        let names: HashMap<_, _> = functions.iter().map(|it| (it.instructions[0].address, it.name)).collect();
        let slot = |line: &'text str| {
            let [address, _, target] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
            let name = match target.strip_prefix("*ABS*+") {
                Some(start) => *names.get(&hexadecimal(start)?)?,
                None => target.split('@').next()?,
            };
            Some((hexadecimal(address)?, name))
        };
        Self { slots: relocations.lines().filter_map(slot).collect(), functions }
    }

    /// The function in the slot that an operand such as `*0x18(%rip)  # 4717 <...>` reads.
    pub fn function_in_slot(&self, operands: &str) -> Option<&'text str> {
        let address = hexadecimal(operands.split_once("# ")?.1.split(' ').next()?)?;
        self.slots.get(&address).copied()
    }
}

impl<'text> Function<'text> {
    fn parse(text: &'text str) -> Option<Self> {
        let name = text.lines().next()?.split_once(" <")?.1.strip_suffix(">:")?;
        let instructions: Vec<_> = text.lines().filter_map(Instruction::parse).collect();
        (!instructions.is_empty()).then_some(Self { name, text, instructions })
    }
}

impl<'text> Instruction<'text> {
    fn parse(line: &'text str) -> Option<Self> {
        let (address, mut text) = line.split_once(":\t")?;
        for prefix in ["notrack ", "bnd ", "repz ", "addr32 "] {
            text = text.trim_start_matches(prefix);
        }
        let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
        Some(Self { address: hexadecimal(address)?, mnemonic, operands: operands.trim() })
    }

    /// The address and the symbol of a direct jump's or call's target.
    pub fn target(&self) -> Option<(u64, &'text str)> {
        let (address, symbol) = self.operands.split_once(" <")?;
        Some((hexadecimal(address)?, symbol.strip_suffix('>')?))
    }
}
